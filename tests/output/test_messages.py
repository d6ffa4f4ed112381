"""How the options of tdc shape its messages."""

import json

from harness import TestCase, attempt, built

WARNS = "class Unit<int unused>;\n"


class Messages(TestCase):
    def tdc(self, text, *options):
        outcome = attempt(built("tdc"), "-", "--null-backend", "--sarif", "-", *options, stdin=text)
        return outcome, [result["message"]["text"] for result in json.loads(outcome.output)["runs"][0]["results"]]

    def test_w_silences_warnings(self):
        self.assertIn("warning: ", self.tdc(WARNS)[0].errors)
        for options in ["-w"], ["-w", "-Werror"], ["-Werror", "-w"]:
            outcome, logged = self.tdc(WARNS, *options)
            self.assertEqual((outcome.status, outcome.errors, logged), (0, "", []))

    def test_w_leaves_errors(self):
        outcome, logged = self.tdc(WARNS + "def A : Absent;\n", "-w")
        self.assertEqual((outcome.status, len(logged)), (1, 1))
        self.assertIn("Absent", outcome.errors)

    def test_braces_in_a_log_are_not_placeholders(self):
        outcome, logged = self.tdc('assert 0, "{0} and }{";\n')
        self.assertIn("{0} and }{", outcome.errors)
        self.assertIn("{{0}} and }}{{", outcome.output)
        self.assertIn(logged[0].format(), outcome.errors)
