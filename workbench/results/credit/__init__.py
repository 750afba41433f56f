"""What a bank's validator asks for: grades, stability, swap sets, and the table of cut-offs in money."""
