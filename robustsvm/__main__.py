from robustsvm.cli import main

main(prog_name="robustsvm")
