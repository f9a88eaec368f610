"""The subcommands of `planewatch`. Those that need Django import it when they run."""
