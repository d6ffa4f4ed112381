"""tdc-lsp, through its protocol and through Neovim."""

import json
import random
import re
from pathlib import Path
from urllib.parse import unquote

from harness import ROOT, TestCase, attempt, built, for_each, run
from harness.language_client import LanguageClient, position_in

TOP = """\
include "tdc/Target.td"
def Toy : Target<"toy", i32>;
foreach n = 0...3 in def R#n : Register<"r"#n, i32>;
def GPR : RegisterClass<"Toy", [i32], 32, (add R0, R1, R2, R3)>;
def HasBits : Feature<"bits">;
include "Parts.td"
"""
PARTS = """\
// Two operands, and a result.
class Alu<string name, SDNode node, int width = 32>
    : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), name#" $d, $a, $b", [(set $d, (node $a, $b))]> {
  int Width = width;
}
class Other { int Width = 1; }
multiclass Pair<SDNode node> { def _r : Alu<NAME, node>; }
def ADD : Alu<"add", add> { let Width = 8; }
let Cost = 5 in defm XOR : Pair<xor>;
def POPC : Inst<(outs GPR:$d), (ins GPR:$a), "popc $d, $a", [(set $d, (ctpop $a))]>, Requires<[HasBits]>;
def : Pat<(shl GPR:$x, 1), (ADD (XOR_r $x, (XOR_r $x, $x)), $x)>;
defvar widths = !foreach(each, [ADD], each.Width);
defvar wide = Alu<"w", or, width = 64>.Width;
"""
SETTINGS = "checks = -Wno-completeness -Wno-missing-encoding\n"


class Served(TestCase):
    def setUp(self):
        super().setUp()
        self.write("tdc.conf", SETTINGS)
        self.top, self.parts = self.write("the top é.td", TOP), self.write("Parts.td", PARTS)
        self.client = LanguageClient({"XDG_CACHE_HOME": str(self.folder / "cache")})
        self.client.open(self.parts, PARTS)

    def tearDown(self):
        self.assertEqual(self.client.close(), 0)

    def findings(self, path):
        self.client.request("workspace/symbol", {"query": "no such name"})  # any request waits for the findings
        return self.client.findings.get(path.as_uri(), [])

    def shown(self, location):
        """As `file: the rest of the line`."""
        path = Path(unquote(location["uri"].removeprefix("file://")))
        start = location["range"]["start"]
        line = re.split("\r?\n", self.client.texts.get(path) or path.read_text())[start["line"]]
        return f"{path.name}: {line.encode('utf-16-le')[start['character'] * 2:].decode('utf-16-le')}"

    def assert_places(self, locations, wanted):
        places = [self.shown(location) for location in locations]
        self.assertEqual([place[:len(start)] for place, start in zip(places, wanted)] + places[len(wanted):], wanted)


class Findings(Served):
    def test_they_follow_unsaved_edits_of_an_included_file(self):
        self.assertEqual(self.findings(self.parts), [])
        self.client.edit(self.parts, '"add", add>', '"add", fadd>')
        [finding] = self.client.wait_for_findings(self.parts)
        self.assertEqual((finding["code"], finding["severity"]), ("type-contradiction", 1))
        self.assertEqual(finding["range"]["start"], position_in(self.client.texts[self.parts], "|fadd"))
        self.client.edit(self.parts, "fadd", "add")
        self.assertEqual(self.client.wait_for_findings(self.parts), [])

    def test_an_edit_of_one_file_shows_in_another_until_it_is_closed(self):
        self.client.open(self.top, TOP.replace("HasBits", "HasBytes"))
        self.assertIn("unknown value 'HasBits'", self.findings(self.parts)[0]["message"])
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.top.as_uri()}})
        self.assertEqual(self.findings(self.parts), [])

    def test_a_new_file_joins_the_description_that_comes_to_include_it(self):
        new = self.folder / "Unsaved.td"
        self.client.open(new, 'def SUB : Alu<"sub", sub>;')
        self.assertIn("unknown class 'Alu'", self.findings(new)[0]["message"])
        self.client.edit(self.parts, "defvar widths", 'include "Unsaved.td"\ndefvar widths')
        self.assertEqual(self.findings(new), [])

    @for_each(["\n", "\r\n"], ["", "\ufeff"])
    def test_columns_count_utf16(self, newline, mark):
        text = (mark + "/* é 😀 */\tdef X : Absent;\n" + PARTS + "/* 😀😀 */ def Y : Othr;").replace("\n", newline)
        self.client.open(self.parts, text)
        self.assertEqual([found["range"] for found in self.findings(self.parts)],
                         [{"start": position_in(text, f"|{word}"), "end": position_in(text, f"{word}|")}
                          for word in ["Absent", "Othr"]])
        self.client.edit(self.parts, "Othr", "Other")
        self.assert_places(self.client.at("definition", self.parts, "Y : O|ther"), ["Parts.td: Other {"])

    def test_project_file_is_read_again_at_a_save(self):
        self.write("tdc.conf", "chekcs = -Werror\n")
        self.client.notify("textDocument/didSave", {"textDocument": {"uri": self.parts.as_uri()}})
        self.assertIn("unknown setting", self.findings(self.folder / "tdc.conf")[0]["message"])
        self.assertEqual([found["code"] for found in self.findings(self.top)], ["completeness"])

    @for_each([("class Other {", "class Other : Alo<\"\", add> {", "'Alo' to 'Alu'"),
               ("let Width", "let Widht", "'Widht' to 'Width'"),
               ("!foreach", "!foreahc", "'!foreahc' to '!foreach'"),
               ('$a), "popc $d, $a", [(set $d, (ctpop $a', '$from), "popc $d, $fromm", [(set $d, (ctpop $from',
                "'fromm' to 'from'"),
               ("Pair<xor>;", "Pair<xor>", "Add ';'"),
               ("Width = 8; }", "Width = 8; };", "Remove ';'"),
               ("defvar widths", "def : Pat<(ctpop (xor GPR:$a, 0)), (POPC $a)>;\ndefvar widths",
                "Requires<[HasBits]>"),
               ("class Other", "class Other<int unused = 0>", "Allow unused-template-argument")])
    def test_quick_fix_clears_its_finding(self, case):
        self.client.edit(self.parts, case[0], case[1])
        [finding] = self.findings(self.parts)
        action = self.client.request("textDocument/codeAction", {"textDocument": {"uri": self.parts.as_uri()},
                                                                 "range": finding["range"]})[0]
        self.assertIn(case[2], action["title"])
        [edit] = action["edit"]["changes"][self.parts.as_uri()]
        self.client.notify("textDocument/didChange", {"textDocument": {"uri": self.parts.as_uri(), "version": 99},
                                                      "contentChanges": [{**edit, "text": edit["newText"]}]})
        self.assertEqual(self.findings(self.parts), [])

    def test_rule_for_an_unreached_instruction_goes_at_the_end_of_the_top_file(self):
        self.client.open(self.top, TOP.rstrip())
        self.client.edit(self.parts, "def POPC", 'def SHL : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), '
                         '"shl $d, $a, $b", [(set $d, (shl $a, (and $b, 31)))]>;\ndef POPC')
        [finding] = self.findings(self.parts)
        action = self.client.request("textDocument/codeAction", {"textDocument": {"uri": self.parts.as_uri()},
                                                                 "range": finding["range"]})[0]
        self.assertEqual(action["title"], "Add 'def : Pat<(shl GPR:$a, GPR:$b), (SHL $a, $b)>;'")
        [edit] = action["edit"]["changes"][self.top.as_uri()]
        self.client.notify("textDocument/didChange", {"textDocument": {"uri": self.top.as_uri(), "version": 99},
                                                      "contentChanges": [{**edit, "text": edit["newText"]}]})
        self.assertEqual(self.findings(self.parts) + self.findings(self.top), [])


class Navigation(Served):
    DEFINITIONS = {
        "ADD : A|lu": ["Parts.td: Alu<string"],
        ": P|air<xor": ["Parts.td: Pair<SDNode"],
        "(outs |GPR": ["the top é.td: GPR :"],
        "(no|de $a": ["Parts.td: node, int"],
        "NAME, node|>": ["Parts.td: node> {"],
        "let |Width": ["Parts.td: Width = width"],
        "each.Width|)": ["Parts.td: Width = width"],
        ">.|Width": ["Parts.td: Width = width"],
        "], |each": ["Parts.td: each, ["],
        "or, |width": ["Parts.td: width = 32"],
        "let |Cost": ["Instructions.td: Cost"],
        "(XOR_r |$x": ["Parts.td: $x, 1)"],
        ": |Inst<": ["Instructions.td: Inst<"],
    }

    def check_definitions(self):
        for marked, wanted in self.DEFINITIONS.items():
            with self.subTest(marked):
                self.assert_places(self.client.at("definition", self.parts, marked), wanted)

    def test_definitions(self):
        self.check_definitions()
        self.assert_places(self.client.at("definition", self.parts, "(XO|R_r"), ["Parts.td: XOR :", "Parts.td: _r :"])
        self.client.open(self.top, TOP)
        self.assert_places(self.client.at("definition", self.top, "R|2"), ["the top é.td: R#n"])
        self.assert_places(self.client.at("definition", self.top, "Par|ts"), ["Parts.td: // Two"])

    @for_each(["def Broken : Alu<\"x, (add {\n", "def A : Absent;\n", "class Open { int x = \n", "} ) let\n"],
              [False, True])
    def test_definitions_while_the_text_has_errors(self, mistake, was_sound):
        if was_sound:
            self.findings(self.parts)
        else:
            self.client.close()
            self.client = LanguageClient({"XDG_CACHE_HOME": str(self.folder / "cache")})
        self.client.open(self.parts, PARTS.replace("class Other", mistake + "class Other"))
        self.assertNotEqual(self.findings(self.parts), [])
        self.check_definitions()
        self.assert_places(self.client.at("definition", self.parts, "(XO|R_r")[:1], ["Parts.td: XOR :"])

    def test_library_file_can_be_opened_in_turn(self):
        path = Path(self.client.at("definition", self.parts, ": |Inst<")[0]["uri"].removeprefix("file://"))
        self.assertEqual(path.read_text(), (ROOT / "descriptions/include/tdc" / path.name).read_text())
        self.client.open(path, path.read_text())
        self.assertEqual(self.findings(path), [])
        self.assertIn("Inst", [symbol["name"] for symbol in self.client.at("documentSymbol", path, "|class")])

    def test_references(self):
        def references(marked, with_declaration=False):
            return self.client.at("references", self.parts, marked, context={"includeDeclaration": with_declaration})
        self.assert_places(references("int |Width = width"),
                           ["Parts.td: Width = 8", "Parts.td: Width);", "Parts.td: Width;"])
        self.assert_places(references("def |ADD", True), ["Parts.td: ADD :", "Parts.td: ADD (", "Parts.td: ADD]"])
        self.assert_places(references("defm |XOR"), ["Parts.td: XOR_r $x, (", "Parts.td: XOR_r $x, $x"])
        self.assert_places(references("Pair<SDNode |node"), ["Parts.td: node>; }"])
        self.assertEqual(len(references("GPR:|$x")), 5)

    def test_symbols(self):
        symbols = self.client.at("documentSymbol", self.parts, "|class")
        self.assertEqual([(symbol["name"], [child["name"] for child in symbol["children"]]) for symbol in symbols],
                         [("Alu", ["Width"]), ("Other", ["Width"]), ("Pair", ["_r"]), ("ADD", []), ("XOR", []),
                          ("POPC", []), ("widths", []), ("wide", [])])
        found = self.client.request("workspace/symbol", {"query": "xor_"})
        self.assertIn("XOR_r", [symbol["name"] for symbol in found])

    def test_hover(self):
        for marked, wanted in [("def |ADD", ["int Width = 8;", '"add $d, $a, $b"', "Cost: 4\n"]),
                               ("(XO|R_r", ["def XOR_r {", "int Cost = 5;", "Type: `i32`"]),
                               ("GPR:|$x", ["Type: `i32`", "Cost: 14\n"]),
                               ("def : |Pat", ["Cost: 14\n", "(shl:i32 GPR:i32:$x, 1:i32)"]),
                               ("(|node $a", ["Type: `i32`", "SDNode node"]),
                               ("defvar |widths", ["list<int> widths = [8]"]),
                               ("ADD : |Alu", ["// Two operands, and a result.\nclass Alu<"]),
                               ("let |Width", ["int Width = width", "ADD.Width = 8"])]:
            text = self.client.at("hover", self.parts, marked)["contents"]["value"]
            for words in wanted:
                self.assertIn(words, text)
        self.assertIsNone(self.client.at("hover", self.parts, "Two op|erands"))

    def test_completion(self):
        self.findings(self.parts)
        for typed, wanted, unwanted in [("def N : Al|", "Alu", "ADD"), ("defm N : |", "Pair", "Alu"),
                                        ("def N : Other { let |", "Width", "Cost"),
                                        ("defvar n = ADD.Co|", "Cost", "Width"),
                                        ("defvar n = !list|", "!listconcat", "!add"),
                                        ("def : Pat<(add GPR:$left, 1), (XOR|", "XOR_r", "ADD"),
                                        ("def : Pat<(add GPR:$left, 1), (ADD $|", "$left", "$d"),
                                        ("def : Pat<(ctp|", "ctpop", "add"),
                                        ("class N<int count> { int x = co|", "count", "width")]:
            self.client.open(self.parts, PARTS + typed.replace("|", ""))
            labels = [item["label"] for item in self.client.at("completion", self.parts, "\n" + typed)["items"]]
            self.assertIn(wanted, labels)
            self.assertNotIn(unwanted, labels)


class Endurance(Served):
    def test_malformed_messages_get_errors(self):
        for body, code in [(b"{", -32700), (b"", -32700), (b'"\xff"', -32700), (b"[" * 100000, -32700), (b"[]", -32600),
                           (b'{"id": 1}', -32600), (b'{"id": {}, "method": "shutdown"}', -32600),
                           (b'{"id": 1, "method": "absent"}', -32601),
                           (b'{"id": 1, "method": "textDocument/hover", "params": 3}', -32602)]:
            self.client.send_body(body)
            self.assertEqual(self.client.next_response()["error"]["code"], code)
        for header in [b"Content-Length: -1\r\n\r\n", b"Content-Length: 99999999999999999999\r\n\r\n{}",
                       b"noise\r\n\r\ncontent-length: x\r\n\r\n", b"Content-Length: 1\r\nContent-Type: a\r\n\r\n{}}}"]:
            self.client.send_bytes(header)
            self.assertEqual(self.client.next_response()["error"]["code"], -32700)
        document = {"uri": self.parts.as_uri()}
        for parameters in [None, {}, {"textDocument": {"uri": 5}},
                           {"textDocument": document, "contentChanges": [1, {}]}]:
            for method in ["didOpen", "didChange", "didSave"]:
                self.client.notify(f"textDocument/{method}", parameters)
        response = self.client.ask("textDocument/hover", {"textDocument": document, "position": {"line": -1}})
        self.assertIn("error", response)
        self.assert_places(self.client.at("definition", self.parts, "ADD : A|lu"), ["Parts.td: Alu<"])

    def test_request_before_the_start_and_exit_before_shutdown(self):
        client = LanguageClient(initialize=False)
        self.assertEqual(client.ask("shutdown", None)["error"]["code"], -32002)
        self.assertEqual(client.close(), 1)

    def test_every_request_is_answered_in_damaged_text(self):
        chance = random.Random(1)
        pieces = re.findall(r"\w+|\s+|.", PARTS)
        for _ in range(60):
            damaged = [chance.choice(pieces) if chance.random() < 0.08 else piece for piece in pieces]
            self.client.open(self.parts, "".join(damaged[:chance.randrange(len(pieces))]))
            for method in ["definition", "references", "hover", "completion", "documentSymbol", "codeAction"] * 5:
                position = {"line": chance.randrange(15), "character": chance.randrange(60)}
                self.assertIn("result", self.client.ask(f"textDocument/{method}", {
                    "textDocument": {"uri": self.parts.as_uri()}, "position": position,
                    "range": {"start": position, "end": position}}))

    def test_it_does_not_grow_over_a_thousand_edits(self):
        self.client.close()
        self.client = LanguageClient({"ASAN_OPTIONS": "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"})
        path = self.folder / "alone.td"
        self.client.open(path, "class Base { int n = 0; }\ndef name0 : Base;\n" + "def : Base;\n" * 100)
        sizes = []
        for number in range(1100):
            self.client.edit(path, f"def name{number}" + " (" * (number % 2),
                             f"def name{number + 1}" + " (" * (1 - number % 2))
            self.assertEqual(len(self.client.at("definition", path, ": |Base")), 1)
            sizes.append(int(Path(f"/proc/{self.client.process.pid}/statm").read_text().split()[1]))
        self.assertLess(min(sizes[-100:]), max(sizes[:100]) + 256)  # pages: under 1 KiB an edit


class Neovim(TestCase):
    def test_the_manuals_lines_show_a_finding_and_jump_to_a_definition(self):
        self.write("tdc.conf", SETTINGS)
        top, parts = self.write("Top.td", TOP), self.write("Parts.td", PARTS)
        setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.S)[1]
        self.write("init.lua", setup.replace("'tdc-lsp'", json.dumps(str(built("tdc-lsp")))))
        self.write("try.lua", """
            vim.api.nvim_buf_set_lines(0, 0, 1, false, {'/* é */ def X : Absent { int n = GPR; }'})
            vim.wait(100000, function() return #vim.diagnostic.get(0) > 0 end)
            local finding = vim.diagnostic.get(0)[1]
            vim.fn.search('GPR')
            vim.lsp.buf.definition()
            vim.wait(100000, function() return vim.fn.expand('%:t') == 'Top.td' end)
            io.write(finding.col, ' ', finding.message, '\\n', vim.fn.expand('%:p'), ':', vim.fn.line('.'), '\\n')
        """)
        homes = [f"XDG_{kind}_HOME={self.folder}" for kind in ["CACHE", "DATA", "STATE", "CONFIG"]]
        output = run("env", *homes, "nvim", "--headless", "-n", "-u", "init.lua", parts, "+luafile try.lua", "+qa!",
                     cwd=self.folder)
        self.assertEqual(output, f"17 unknown class 'Absent'\n{top}:4\n")

    def test_unknown_option_is_refused(self):
        self.assertEqual(attempt(built("tdc-lsp"), "--port=1").status, 2)
