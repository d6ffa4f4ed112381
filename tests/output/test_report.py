"""The page that --report writes."""

from html.parser import HTMLParser

from harness import BLACKFIN, RISCV64, ROOT, TestCase, attempt, built, described_machines, for_each, run

SMALL = (ROOT / "tests/lint/small.td").read_text()


class Page(HTMLParser):
    """Checks that elements nest, and keeps the tables as rows of (class, text) with the pop-ups left out."""

    def __init__(self, text):
        super().__init__()
        self.open, self.elements, self.tables, self.text = [], [], [], ""
        self.feed(text)
        assert not self.open, self.open

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag != "meta":
            self.open.append(tag)
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append([dict(attributes).get("class"), ""])

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data
        if self.open[-1:] in (["td"], ["th"]):
            self.tables[-1][-1][-1][1] += data

    def cell(self, row_name, column_name):
        return next(tuple(cell) for table in self.tables for row in table[1:] if row[0][1] == row_name
                    for heading, cell in zip(table[0], row) if heading[1] == column_name)


class Report(TestCase):
    def page(self, description):
        run(built("tdc"), description, "--report", self.folder / "page.html")
        return Page((self.folder / "page.html").read_text())

    @for_each(described_machines())
    def test_is_well_formed_and_stands_alone(self, machine):
        page = self.page(machine.description)
        for tag, attributes in page.elements:
            self.assertNotIn(tag, ("script", "link", "img"))
            self.assertEqual(attributes.get("href", "#")[0], "#")
        self.assertIn(page.cell("load", "i8")[0], ("rule", "retyped"))
        self.assertNotIn("gap", [cell[0] for table in page.tables for row in table for cell in row])

    def test_operations(self):
        page = self.page(RISCV64.description)
        for operation, type_name, kind in [
                ("add", "i64", "rule"), ("load", "i8", "rule"), ("setlt", "i64", "rule"), ("fsqrt", "f32", "rule"),
                ("sint_to_fp from i64", "f64", "rule"), ("bitreverse", "i64", "expansion"), ("add", "i128", "retyped"),
                ("trunc from i128", "i64", "retyped")]:
            self.assertEqual(page.cell(operation, type_name), (kind, kind))
        self.assertEqual(page.cell("sdiv", "i128"), ("call", "__divti3"))
        self.assertEqual(page.cell("frem", "f32"), ("call", "fmodf"))

    def test_overlaps(self):
        page = self.page(BLACKFIN.description)
        titles = [attributes.get("title", "") for _, attributes in page.elements]
        self.assertRegex("\n".join(titles), r"(?m)^R0: 32 bits; overlaps R0\w+, R0\w+")
        self.assertIn(("path", "subset"), [(tag, attributes.get("class")) for tag, attributes in page.elements])

    def test_a_spill_is_shown_for_the_hardest_member(self):
        self.assertEqual(self.page(BLACKFIN.description).cell("GR", "stack")[0], "expansion")

    def test_routes_and_gaps(self):
        page = self.page(self.write("small.td", SMALL.replace("def SB :", "// def SB :") + """
            foreach n = 0...1 in def S#n : Register<"s"#n, i16>;
            def Spare : RegisterClass<"Small", [i16], 16, (add S0, S1)>;
            def TAKE : Inst<(outs GPR:$d), (ins Spare:$a), "take $d, $a", [(set $d, $a)]>;"""))
        self.assertEqual(page.cell("Spare", "GPR"), ("rule", "TAKE"))
        self.assertEqual(page.cell("Spare", "stack"), ("expansion", "TAKE → SW.displaced"))
        self.assertEqual(page.cell("stack", "Spare"), ("gap", "none"))
        self.assertEqual(page.cell("store", "i8"), ("gap", "gap"))

    def test_text_stays_text(self):
        odd = "<b>&amp;'é</td>"
        text = SMALL.replace('"r"#n', f'"{odd}\\""#n').replace('"addi ', f'"{odd} ').replace("def LW", f'def "{odd}"')
        page = self.page(self.write("small.td", text))
        self.assertNotIn("b", [tag for tag, _ in page.elements])
        self.assertIn(f'{odd}"0', page.text)
        self.assertEqual(page.cell("stack", "GPR"), ("rule", f"{odd}.displaced"))

    def test_wrong_description_leaves_the_old_page(self):
        path = self.write("page.html", "old")
        outcome = attempt(built("tdc"), self.write("t.td", SMALL + "def : Pat<(mul GPR:$a, 0), (LI)>;"), "--report",
                          path)
        self.assertEqual((outcome.status, path.read_text()), (1, "old"))
