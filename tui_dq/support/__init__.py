"""What any program needs: errors, words, files, the shell and the process."""
