from statewitness.cli import main

main()
