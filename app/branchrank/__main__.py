from branchrank.cli import main

main()
