from tui_dq.commands import main

main()
