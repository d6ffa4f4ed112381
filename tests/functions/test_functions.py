"""A few small random functions. `./dev functions` runs any number."""

from functions.random_functions import compare
from harness import TestCase, described_machines, for_each


class Functions(TestCase):
    @for_each([machine for machine in described_machines() if machine.small])
    def test(self, machine):
        self.assertEqual(compare(machine, range(40), self.folder), [])
