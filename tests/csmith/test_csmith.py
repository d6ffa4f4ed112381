"""A few of csmith's programs: one for each pair of shape and optimisation level. `./dev csmith` runs any number."""
# ctest runs this file in 2 parts.

from csmith.random_programs import AGREES, compare, csmith_machines
from harness import TestCase, for_each


class Csmith(TestCase):
    @for_each(csmith_machines())
    def test(self, machine):
        self.assertEqual(compare(machine, 15, 1, self.folder)[AGREES], 15)
