// The player is written for a processor that may be broken. It uses only loads, stores, `add`, `and`, tests for
// equality and calls, so that few instructions can spoil it. It masks a value before it compares it, so that no
// undefined bit decides a branch. None of its variables needs a first value from the start-up code.
//
// In its text these stand for what depends on the machine:
//     $w  a slot's type      $o  an order's type     $p  an integer as wide as a pointer     $i  C's int
//     $W  a slot's bytes     $O  an order's bytes    $P  a pointer's bytes
//     $t  a pointer to a table, and $s their memory space        $c  the memory space of code
//     $x  the cast from $o to $p      $h  a slot's highest bit   $z  the shift from bytes to addresses
//     $R  a row's bytes      $M  the offset of its mask          $B  where the rows begin, and $E where they end
//     $F  the offset of the first slot      $S  the state's size, and $A its alignment
//     $V  a view's bytes     $N  all the views' bytes            $q  whether names are printed only if they fail
#include "hardware/player.h"

#include "ir/addressing.h"
#include "read/read.h"
#include "simulate/host.h"

static const char variables[] = "declare signext $i @putchar($i signext) $c\n"
                                "declare dso_local void @test_call_by_number($p) $c\n"
                                "@state = dso_local global [$S x i8] zeroinitializer, align $A\n"
                                "@test_rows = dso_local global [$E x i8] zeroinitializer, align $W\n"
                                "@test_failed = dso_local global $w 0\n"
                                "@test_name_failed = dso_local global $w 0\n"
                                "@test_trial_failed = dso_local global $w 0\n"
                                "@test_bias = dso_local global $w 0\n"
                                "@test_trial = dso_local global $p 0\n"
                                "@test_next_value = dso_local global $t null\n"
                                "@test_next_text = dso_local global $t null\n"
                                "@test_name = dso_local global $t null\n"
                                "@test_line = dso_local global $t null\n"
                                "@test_case = dso_local global $t null\n"
                                "@test_orders = dso_local $s constant i8 0, align $O\n"
                                "@test_values = dso_local $s constant i8 0, align $W\n"
                                "@test_texts = dso_local $s constant i8 0\n"
                                "@test_views = dso_local $s constant i8 0, align $P\n"
                                "@test_view_names = dso_local $s constant i8 0\n"
                                "@table = dso_local $s constant i8 0, align $W\n"
                                "@test_digits = dso_local $s constant [16 x i8] c\"0123456789abcdef\"\n"
                                "@test_ok = dso_local $s constant [5 x i8] c\" ok\\0A\\00\"\n"
                                "@test_not_ok = dso_local $s constant [9 x i8] c\" FAILED\\0A\\00\"\n"
                                "@test_indent = dso_local $s constant [3 x i8] c\"  \\00\"\n"
                                "@test_inputs = dso_local $s constant [13 x i8] c\"\\0A    inputs:\\00\"\n"
                                "@test_break = dso_local $s constant [6 x i8] c\"\\0A    \\00\"\n"
                                "@test_expected = dso_local $s constant [12 x i8] c\": expected \\00\"\n"
                                "@test_actual = dso_local $s constant [10 x i8] c\", actual \\00\"\n"
                                "@test_within = dso_local $s constant [15 x i8] c\", in the bits \\00\"\n";

static const char printing[] = "define dso_local void @test_put(i8 %c) $c {\n"
                               "  %wide = zext i8 %c to $i\n"
                               "  call $c $i @putchar($i signext %wide)\n"
                               "  ret void }\n"
                               // Gives what follows the text, and prints it unless it is hushed.
                               "define dso_local $t @test_pass($t %text, $w %hushed) $c {\n"
                               "start: br label %next\n"
                               "next: %at = phi $t [%text, %start], [%after, %more], [%after, %put]\n"
                               "  %c = load i8, $t %at\n"
                               "  %after = getelementptr i8, $t %at, $p 1\n"
                               "  %ends = icmp eq i8 %c, 0\n"
                               "  br i1 %ends, label %end, label %more\n"
                               "more: %shows = icmp eq $w %hushed, 0\n"
                               "  br i1 %shows, label %put, label %next\n"
                               "put: call $c void @test_put(i8 %c)\n"
                               "  br label %next\n"
                               "end: ret $t %after }\n"
                               "define dso_local void @test_print($t %text) $c {\n"
                               "  call $c $t @test_pass($t %text, $w 0)\n"
                               "  ret void }\n"
                               // Prints the bits of the field in hexadecimal. Both move up until the field has gone.
                               "define dso_local void @test_number($w %number, $w %field) $c {\n"
                               "start: br label %next\n"
                               "next: %n = phi $w [%number, %start], [%n2, %passed], [%n2, %put]\n"
                               "  %f = phi $w [%field, %start], [%f2, %passed], [%f2, %put]\n"
                               "  %digit = phi $p [0, %start], [%digit3, %passed], [0, %put]\n"
                               "  %count = phi $p [0, %start], [%count3, %passed], [0, %put]\n"
                               "  %ends = icmp eq $w %f, 0\n"
                               "  br i1 %ends, label %end, label %bit\n"
                               "bit: %n2 = add $w %n, %n\n"
                               "  %f2 = add $w %f, %f\n"
                               "  %top = and $w %f, $h\n"
                               "  %outside = icmp eq $w %top, 0\n"
                               "  br i1 %outside, label %passed, label %inside\n"
                               "inside: %count2 = add $p %count, 1\n"
                               "  %doubled = add $p %digit, %digit\n"
                               "  %own = and $w %n, %top\n"
                               "  %clear = icmp eq $w %own, 0\n"
                               "  br i1 %clear, label %added, label %set\n"
                               "set: %raised = add $p %doubled, 1\n"
                               "  br label %added\n"
                               "added: %digit2 = phi $p [%doubled, %inside], [%raised, %set]\n"
                               "  %full = icmp eq $p %count2, 4\n"
                               "  br i1 %full, label %put, label %partial\n"
                               "partial: %last = icmp eq $w %f2, 0\n"
                               "  br i1 %last, label %put, label %passed\n"
                               "passed: %digit3 = phi $p [%digit, %bit], [%digit2, %partial]\n"
                               "  %count3 = phi $p [%count, %bit], [%count2, %partial]\n"
                               "  br label %next\n"
                               "put: %place = getelementptr i8, $t @test_digits, $p %digit2\n"
                               "  %c = load i8, $t %place\n"
                               "  call $c void @test_put(i8 %c)\n"
                               "  br label %next\n"
                               "end: ret void }\n";

// A view is the offset of a row, the offset of its slot in the state, and a field of that. Each has a name, or else is
// memory and is called by its address.
static const char viewing[] = "define dso_local ptr @test_slot_of($t %view) $c {\n"
                              "  %at = getelementptr i8, $t %view, $p $P\n"
                              "  %offset = load $p, $t %at, align $P\n"
                              "  %slot = getelementptr i8, ptr @state, $p %offset\n"
                              "  ret ptr %slot }\n"
                              "define dso_local $w @test_field_of($t %view) $c {\n"
                              "  %at = getelementptr [2 x $p], $t %view, $p 1\n"
                              "  %field = load $w, $t %at, align $W\n"
                              "  ret $w %field }\n"
                              "define dso_local $w @test_word_of($t %view, $p %word) $c {\n"
                              "  %row = load $p, $t %view, align $P\n"
                              "  %offset = add $p %row, %word\n"
                              "  %at = getelementptr i8, ptr @test_rows, $p %offset\n"
                              "  %value = load $w, ptr %at, align $W\n"
                              "  ret $w %value }\n"
                              "define dso_local void @test_show($t %view, $t %lead, $w %value) $c {\n"
                              "  call $c void @test_print($t %lead)\n"
                              "  %field = call $c $w @test_field_of($t %view)\n"
                              "  call $c void @test_number($w %value, $w %field)\n"
                              "  ret void }\n"
                              "define dso_local void @test_show_name($t %view, $t %name) $c {\n"
                              "  call $c void @test_print($t %name)\n"
                              "  %first = load i8, $t %name\n"
                              "  %is_memory = icmp eq i8 %first, 0\n"
                              "  br i1 %is_memory, label %memory, label %end\n"
                              "memory: call $c void @test_put(i8 91)\n"
                              "  %slot = call $c ptr @test_slot_of($t %view)\n"
                              "  %pointer = ptrtoint ptr %slot to $w\n"
                              "  %address = lshr $w %pointer, $z\n"
                              "  call $c void @test_number($w %address, $w -1)\n"
                              "  call $c void @test_put(i8 93)\n"
                              "  br label %end\n"
                              "end: ret void }\n";

static const char reporting_views[] =
    // Shows it if one of the case's orders has written it.
    "define dso_local void @test_show_input($t %view, $t %name) $c {\n"
    "start: %row = load $p, $t %view, align $P\n"
    "  %first = load $t, ptr @test_case\n"
    "  br label %next\n"
    "next: %at = phi $t [%first, %start], [%after, %more]\n"
    "  %order = load $o, $t %at, align $O\n"
    "  %offset = $x $o %order to $p\n"
    "  %after = getelementptr i8, $t %at, $p $O\n"
    "  %found = icmp eq $p %offset, %row\n"
    "  br i1 %found, label %show, label %more\n"
    "more: %runs = icmp eq $p %offset, 1\n"
    "  br i1 %runs, label %end, label %next\n"
    "show: call $c void @test_put(i8 32)\n"
    "  call $c void @test_show_name($t %view, $t %name)\n"
    "  call $c void @test_put(i8 61)\n"
    "  %before = call $c $w @test_word_of($t %view, $p 0)\n"
    "  call $c void @test_show($t %view, $t getelementptr (i8, $t @test_indent, $p 2), $w %before)\n"
    "  br label %end\n"
    "end: ret void }\n"
    "define dso_local void @test_show_result($t %view, $t %name) $c {\n"
    "  %field = call $c $w @test_field_of($t %view)\n"
    "  %mask = call $c $w @test_word_of($t %view, $p $M)\n"
    "  %bits = and $w %field, %mask\n"
    "  %all_wanted = call $c $w @test_word_of($t %view, $p $W)\n"
    "  %wanted = and $w %all_wanted, %bits\n"
    "  %slot = call $c ptr @test_slot_of($t %view)\n"
    "  %all_actual = load $w, ptr %slot, align $W\n"
    "  %actual = and $w %all_actual, %bits\n"
    "  %agree = icmp eq $w %wanted, %actual\n"
    "  br i1 %agree, label %end, label %show\n"
    "show: call $c void @test_print($t @test_break)\n"
    "  call $c void @test_show_name($t %view, $t %name)\n"
    "  call $c void @test_show($t %view, $t @test_expected, $w %wanted)\n"
    "  call $c void @test_show($t %view, $t @test_actual, $w %actual)\n"
    "  %is_whole = icmp eq $w %bits, %field\n"
    "  br i1 %is_whole, label %end, label %part\n"
    "part: call $c void @test_show($t %view, $t @test_within, $w %bits)\n"
    "  br label %end\n"
    "end: ret void }\n";

static const char reporting[] =
    // The last view is the way that the trial went, which is no input.
    "define dso_local void @test_show_all($w %results) $c {\n"
    "start: br label %next\n"
    "next: %offset = phi $p [0, %start], [%further, %shown]\n"
    "  %name = phi $t [@test_view_names, %start], [%following, %shown]\n"
    "  %view = getelementptr i8, $t @test_views, $p %offset\n"
    "  %further = add $p %offset, $V\n"
    "  %is_last = icmp eq $p %further, $N\n"
    "  %wants_inputs = icmp eq $w %results, 0\n"
    "  br i1 %wants_inputs, label %inputs, label %result\n"
    "inputs: br i1 %is_last, label %end, label %input\n"
    "input: call $c void @test_show_input($t %view, $t %name)\n"
    "  br label %shown\n"
    "result: call $c void @test_show_result($t %view, $t %name)\n"
    "  br i1 %is_last, label %end, label %shown\n"
    "shown: %following = call $c $t @test_pass($t %name, $w 1)\n"
    "  br label %next\n"
    "end: ret void }\n"
    // Only the first wrong case of a trial is shown.
    "define dso_local void @test_report() $c {\n"
    "  store $w 1, ptr @test_failed\n"
    "  %trial_failed = load $w, ptr @test_trial_failed\n"
    "  %is_first = icmp eq $w %trial_failed, 0\n"
    "  br i1 %is_first, label %first, label %end\n"
    "first: store $w 1, ptr @test_trial_failed\n"
    "  %name_failed = load $w, ptr @test_name_failed\n"
    "  %is_new = icmp eq $w %name_failed, 0\n"
    "  br i1 %is_new, label %new, label %show\n"
    "new: store $w 1, ptr @test_name_failed\n"
    "  %name = load $t, ptr @test_name\n"
    "  %is_out = sub $w 1, $q\n"
    "  call $c $t @test_pass($t %name, $w %is_out)\n"
    "  call $c void @test_print($t @test_not_ok)\n"
    "  br label %show\n"
    "show: call $c void @test_print($t @test_indent)\n"
    "  %line = load $t, ptr @test_line\n"
    "  call $c void @test_print($t %line)\n"
    "  call $c void @test_print($t @test_inputs)\n"
    "  call $c void @test_show_all($w 0)\n"
    "  call $c void @test_show_all($w 1)\n"
    "  call $c void @test_put(i8 10)\n"
    "  br label %end\n"
    "end: ret void }\n";

static const char taking[] = "define dso_local $w @test_take_value() $c {\n"
                             "  %at = load $t, ptr @test_next_value\n"
                             "  %after = getelementptr i8, $t %at, $p $W\n"
                             "  store $t %after, ptr @test_next_value\n"
                             "  %value = load $w, $t %at, align $W\n"
                             "  ret $w %value }\n"
                             "define dso_local $t @test_take_text($w %hushed) $c {\n"
                             "  %at = load $t, ptr @test_next_text\n"
                             "  %after = call $c $t @test_pass($t %at, $w %hushed)\n"
                             "  store $t %after, ptr @test_next_text\n"
                             "  ret $t %at }\n";

// Takes %row and %slot through all the slots. The body must end in a block named `done`.
#define FOR_EACH_ROW(body)                                                                                             \
    "start: br label %next\n"                                                                                          \
    "next: %row = phi ptr [getelementptr (i8, ptr @test_rows, $p $B), %start], [%next_row, %done]\n"                   \
    "  %slot = phi ptr [getelementptr (i8, ptr @state, $p $F), %start], [%next_slot, %done]\n"                         \
    "  %wanted_at = getelementptr i8, ptr %row, $p $W\n"                                                               \
    "  %mask_at = getelementptr i8, ptr %row, $p $M\n" body "done: %next_row = getelementptr i8, ptr %row, $p $R\n"    \
    "  %next_slot = getelementptr i8, ptr %slot, $p $W\n"                                                              \
    "  %ends = icmp eq ptr %next_row, getelementptr (i8, ptr @test_rows, $p $E)\n"                                     \
    "  br i1 %ends, label %end, label %next\n"

// clang-format off
static const char rows[] =
    "define dso_local void @test_set_state() $c {\n"
    FOR_EACH_ROW("  %before = load $w, ptr %row, align $W\n"
                 "  store $w %before, ptr %slot, align $W\n"
                 "  store $w %before, ptr %wanted_at, align $W\n"
                 "  br label %done\n")
    "end: ret void }\n"
    "define dso_local void @test_fill_masks() $c {\n"
    FOR_EACH_ROW("  store $w -1, ptr %mask_at, align $W\n"
                 "  br label %done\n")
    "end: ret void }\n"
    "define dso_local void @test_check() $c {\n"
    FOR_EACH_ROW("  %mask = load $w, ptr %mask_at, align $W\n"
                 "  %all_wanted = load $w, ptr %wanted_at, align $W\n"
                 "  %wanted = and $w %all_wanted, %mask\n"
                 "  %all_actual = load $w, ptr %slot, align $W\n"
                 "  %actual = and $w %all_actual, %mask\n"
                 "  %agree = icmp eq $w %wanted, %actual\n"
                 "  br i1 %agree, label %done, label %wrong\n")
    "wrong: call $c void @test_report()\n"
    "  ret void\n"
    "end: ret void }\n";
// clang-format on

static const char by_address[] = "define dso_local void @test_take_trial() $c {\n"
                                 "  %address = call $c $w @test_take_value()\n"
                                 "  store $w %address, ptr @test_trial\n"
                                 "  ret void }\n"
                                 "define dso_local void @test_call_trial() $c {\n"
                                 "  %trial = load ptr $c, ptr @test_trial\n"
                                 "  call $c void %trial()\n"
                                 "  ret void }\n";

static const char by_number[] = "define dso_local void @test_take_trial() $c {\n"
                                "  %number = load $p, ptr @test_trial\n"
                                "  %next = add $p %number, 1\n"
                                "  store $p %next, ptr @test_trial\n"
                                "  ret void }\n"
                                "define dso_local void @test_call_trial() $c {\n"
                                "  %number = load $p, ptr @test_trial\n"
                                "  call $c void @test_call_by_number($p %number)\n"
                                "  ret void }\n";

// A switch would need a jump table, so each order has a test of its own. They are numbered as in ScriptOrder.
static const char playing[] = "define dso_local void @test_play() $c {\n"
                              "start: store $t @test_values, ptr @test_next_value\n"
                              "  store $t @test_texts, ptr @test_next_text\n"
                              "  store $w 0, ptr @test_bias\n"
                              "  store $p 0, ptr @test_trial\n"
                              "  br label %next\n"
                              "again: br label %next\n"
                              "next: %at = phi $t [@test_orders, %start], [%after, %again]\n"
                              "  %narrow = load $o, $t %at, align $O\n"
                              "  %order = $x $o %narrow to $p\n"
                              "  %after = getelementptr i8, $t %at, $p $O\n"
                              "  %high = and $p %order, -$B\n"
                              "  %is_low = icmp eq $p %high, 0\n"
                              "  br i1 %is_low, label %try1, label %write\n"
                              "write: %value = call $c $w @test_take_value()\n"
                              "  %bias = load $w, ptr @test_bias\n"
                              "  %sum = add $w %value, %bias\n"
                              "  %word = getelementptr i8, ptr @test_rows, $p %order\n"
                              "  store $w %sum, ptr %word, align $W\n"
                              "  store $w 0, ptr @test_bias\n"
                              "  br label %again\n"
                              "do1: call $c void @test_set_state()\n"
                              "  call $c void @test_call_trial()\n"
                              "  br label %again\n"
                              "do2: call $c void @test_check()\n"
                              "  store $t %after, ptr @test_case\n"
                              "  br label %again\n"
                              "do3: %pointer = ptrtoint ptr @state to $w\n"
                              "  %address = lshr $w %pointer, $z\n"
                              "  store $w %address, ptr @test_bias\n"
                              "  br label %again\n"
                              "do4: %line = call $c $t @test_take_text($w 1)\n"
                              "  store $t %line, ptr @test_line\n"
                              "  store $t %after, ptr @test_case\n"
                              "  store $w 0, ptr @test_trial_failed\n"
                              "  call $c void @test_take_trial()\n"
                              "  call $c void @test_fill_masks()\n"
                              "  br label %again\n"
                              "do5: %name = call $c $t @test_take_text($w $q)\n"
                              "  store $t %name, ptr @test_name\n"
                              "  store $w 0, ptr @test_name_failed\n"
                              "  br label %again\n"
                              "do6: %name_failed = load $w, ptr @test_name_failed\n"
                              "  %hushed = add $w %name_failed, $q\n"
                              "  call $c $t @test_pass($t @test_ok, $w %hushed)\n"
                              "  br label %again\n"
                              "do7: %taken = call $c $w @test_take_value()\n"
                              "  store $w %taken, ptr @test_bias\n"
                              "  br label %again\n"
                              "do8: %failed = load $w, ptr @test_failed\n"
                              "  %is_sound = icmp eq $w %failed, 0\n"
                              "  br i1 %is_sound, label %heading, label %try9\n"
                              "heading: call $c $t @test_take_text($w $q)\n"
                              "  br label %again\n"
                              "try9: ret void\n";

_Static_assert(ORDER_RUN == 1 && ORDER_STAGE == 8, "the player's text has these numbers");

// ---- Filling in the text ----

static uint64_t number_for(const Player *player, char letter) {
    const Rig *rig = player->rig;
    uint32_t pointer_bytes = rig->machine->pointer_bits / 8U;
    switch (letter) {
    case 'W': return rig->unit;
    case 'O': return cg_script_order_bytes(rig);
    case 'P': return pointer_bytes;
    case 'h': return (uint64_t)1 << (rig->unit_bits - 1);
    case 'z': return space_shift(rig->machine->spaces, 0);
    case 'R': return (uint64_t)ROW_WORDS * rig->unit;
    case 'M': return (uint64_t)ROW_MASK * rig->unit;
    case 'B': return ORDER_ROWS;
    case 'E': return script_row(rig, rig->slots.count, ROW_BEFORE);
    case 'F': return rig->first_offset;
    case 'S': return rig->size;
    case 'A': return rig->alignment > rig->unit ? rig->alignment : rig->unit;
    case 'V': return (uint64_t)VIEW_WORDS * pointer_bytes;
    case 'N': return (uint64_t)VIEW_WORDS * pointer_bytes * player->view_count;
    default: return player->is_quiet;
    }
}

static void write_meaning(const Player *player, char letter) {
    const Rig *rig = player->rig;
    const Machine *machine = rig->machine;
    CgText *text = player->text;
    switch (letter) {
    case 'w': cg_text_printf(text, "i%" PRIu32, rig->unit_bits); break;
    case 'o': cg_text_printf(text, "i%" PRIu32, 8 * cg_script_order_bytes(rig)); break;
    case 'p': cg_text_printf(text, "i%d", machine->pointer_bits); break;
    case 'i': cg_text_string(text, cg_type_name(cg_host_type(machine, 'i')).text); break;
    case 't': cg_text_printf(text, "ptr addrspace(%d)", rig->table_space); break;
    case 's': cg_text_printf(text, "addrspace(%d)", rig->table_space); break;
    case 'c': cg_text_printf(text, "addrspace(%d)", machine->spaces->code_space); break;
    case 'x': cg_text_string(text, 8 * cg_script_order_bytes(rig) < machine->pointer_bits ? "zext" : "bitcast"); break;
    default: cg_text_printf(text, "%" PRIu64, number_for(player, letter));
    }
}

void cg_player_write(const Player *player, const char *text) {
    for (; *text; text++) {
        if (*text == '$')
            write_meaning(player, *++text);
        else
            cg_text_character(player->text, *text);
    }
}

void cg_player_read(const Player *player) {
    Context *context = player->rig->context;
    CgText *text = player->text;
    cg_module_read(context, "the hardware test", cg_arena_text(&context->module_arena, text->bytes, text->length),
                   text->length);
    context->failure.file = NULL;
    cg_addressing_settle(context, false);
    text->length = 0;
}

void cg_player_define(Player *player) {
    const char *const parts[] = {variables, printing, viewing, reporting_views,
                                 reporting, taking,   rows,    player->has_indirect_calls ? by_address : by_number,
                                 playing};
    Rig *rig = player->rig;
    player->view_count = cg_player_count_views(rig);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        cg_player_write(player, parts[i]);
    for (int order = ORDER_RUN; order <= ORDER_STAGE; order++) {
        cg_text_printf(player->text, "try%d: %%is%d = icmp eq i%d %%order, %d\n", order, order,
                       rig->machine->pointer_bits, order);
        cg_text_printf(player->text, "  br i1 %%is%d, label %%do%d, label %%try%d\n", order, order, order + 1);
    }
    cg_text_string(player->text, "}\n");
    cg_player_read(player);
}
