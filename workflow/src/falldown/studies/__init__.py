"""All that only the workflow needs. Each study is a folder; docs/extending.md adds one."""
