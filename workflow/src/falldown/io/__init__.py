"""Files: users' tables, saved references and game logs."""
