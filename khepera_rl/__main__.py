from khepera_rl.cli import main

main()
