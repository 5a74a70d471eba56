"""The commands of the lessons."""

import click

COMMANDS: list[click.Command] = []
