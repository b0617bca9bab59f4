from knownfix_launcher import main

main()
