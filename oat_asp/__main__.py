from oat_asp.cli import main

main(prog_name="oat")
