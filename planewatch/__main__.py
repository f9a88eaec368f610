from planewatch.cli import main

main()
