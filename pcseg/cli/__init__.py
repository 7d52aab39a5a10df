"""The `pcseg` command: one module per subcommand."""
