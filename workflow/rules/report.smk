rule report:
    output: "x"
    shell: "true"
