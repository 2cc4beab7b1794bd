from statewitness.cli.main import main

main()
