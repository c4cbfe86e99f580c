from pithbench.cli import main

main()
