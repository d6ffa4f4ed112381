// Probes of calls, branches, symbols and stack frames.
#include "backends/survey/probes.h"

#include "tdc/support/text.h"

#include <inttypes.h>

// ---- Passing ----

static void probe_passing(ProbeWriter *writer, const ProbeType *type) {
    probe_bind_type(writer, type);
    probe_add(writer, "define $t @$f($t %a, $t %b) {\n  ret $t %b\n}\n");
    if (type->lanes && !writer->is_thorough)
        return;
    probe_add(writer, "declare $t @take_$m($t, ...)\n"
                      "define $t @$f($t %a) {\n"
                      "  %b = call $t ($t, ...) @take_$m($t %a, $t %a)\n"
                      "  ret $t %a\n}\n");
    probe_bind_format(writer, 'n', "%" PRIu32, type->is_legal && writer->is_thorough ? probe_crowd(writer, type) : 9);
    probe_add(writer, "declare void @take_many_$m([$n x $t], $t)\n"
                      "define void @$f([$n x $t] %many, $t %a) {\n"
                      "  call void @take_many_$m([$n x $t] zeroinitializer, $t %a)\n"
                      "  ret void\n}\n");
}

static void probe_passing_if_illegal(ProbeWriter *writer, bool is_float, uint32_t bits) {
    for (uint32_t i = 0; i < writer->types.count; i++) {
        const ProbeType *known = &writer->types.items[i];
        if (known->is_legal && !known->lanes && known->is_float == is_float && known->bits == bits)
            return;
    }
    ProbeType type = probe_type(writer, is_float, bits, 0);
    probe_passing(writer, &type);
}

void probes_of_passing(ProbeWriter *writer) {
    probe_add(writer, "define void @$f() {\n  ret void\n}\n");
    probe_add(writer, "declare void @callee()\ndefine void @$f() {\n  call void @callee()\n  ret void\n}\n");
    for (uint32_t i = 0; i < writer->types.count; i++)
        if (writer->types.items[i].is_legal)
            probe_passing(writer, &writer->types.items[i]);
    for (uint32_t bits = 8; bits <= 128; bits *= 2) {
        probe_passing_if_illegal(writer, false, bits);
        if (bits > 8 && (writer->is_thorough || bits == 32) && probe_covers(writer, TOPIC_FLOATS))
            probe_passing_if_illegal(writer, true, bits);
    }
    ProbeType vector = probe_type(writer, false, 32, 2);
    probe_passing(writer, &vector);
    probe_add(writer, "define zeroext i1 @$f(i1 zeroext %a, i1 %b) {\n  ret i1 %b\n}\n");
    probe_add(writer, "define signext i8 @$f(i8 signext %a, i8 %b) {\n  ret i8 %b\n}\n");
    probe_add(writer, "define zeroext i16 @$f(i16 zeroext %a, i16 %b) {\n  ret i16 %b\n}\n");
    probe_add(writer, "declare {$p, $p, $p} @triple()\n"
                      "define {$p, $p, $p} @$f() {\n"
                      "  %r = call {$p, $p, $p} @triple()\n"
                      "  ret {$p, $p, $p} %r\n}\n");
    probe_add(writer, "declare void @copy(ptr sret([5 x $p]), ptr byval([5 x $p]))\n"
                      "define void @$f(ptr sret([5 x $p]) %r, ptr byval([5 x $p]) %a) {\n"
                      "  call void @copy(ptr sret([5 x $p]) %r, ptr byval([5 x $p]) %a)\n"
                      "  ret void\n}\n");
}

// ---- Symbols and branches ----

static void probe_symbol(ProbeWriter *writer, const char *definition) {
    probe_bind(writer, 'd', definition);
    probe_add(writer, "@$f_data = $d\ndefine ptr @$f() {\n  ret ptr @$f_data\n}\n");
    probe_add(writer, "@$f_data = $d\ndefine ptr @$f() {\n  ret ptr getelementptr (i8, ptr @$f_data, $p 5)\n}\n");
    probe_add(writer, "@$f_data = $d\ndefine i8 @$f() {\n"
                      "  %r = load i8, ptr getelementptr (i8, ptr @$f_data, $p 5)\n"
                      "  ret i8 %r\n}\n");
}

// Dense cases make a table, few targets make bit tests, and sparse cases make a search.
static void probe_switch(ProbeWriter *writer, uint32_t step, uint32_t target_count) {
    Text text = {0};
    text_append(&text, "define $p @$f($p %a) {\n  switch $p %a, label %other [");
    for (uint32_t i = 0; i < 6; i++)
        text_format(&text, "%s$p %" PRIu32 ", label %%l%" PRIu32, i % 3 ? "  " : "\n    ", i * step, i % target_count);
    text_append(&text, "]\n");
    for (uint32_t i = 0; i < target_count; i++)
        text_format(&text, "l%" PRIu32 ": ret $p %" PRIu32 "\n", i, i);
    text_append(&text, "other: ret $p %a\n}\n");
    probe_add(writer, text_contents(&text));
    text_free(&text);
}

// An offset that is too long for the symbol's operand has to be added.
static void probe_far_offset(ProbeWriter *writer, uint32_t bits) {
    probe_bind_format(writer, 'n', "%" PRIu64, ((uint64_t)1 << bits) + 45);
    probe_add(writer, "@$f_data = internal global i8 0\n"
                      "define ptr @$f() {\n  ret ptr getelementptr (i8, ptr @$f_data, $p $n)\n}\n");
}

static void probe_indirect_jumps(ProbeWriter *writer) {
    probe_add(writer, "define void @$f(ptr %callee) {\n  call void %callee()\n  ret void\n}\n");
    probe_add(writer, "define void @$f(ptr %callee) {\n  tail call void %callee()\n  ret void\n}\n");
    probe_add(writer, "define ptr @$f(ptr %to) {\n"
                      "  indirectbr ptr %to, [label %here]\n"
                      "here:\n"
                      "  ret ptr blockaddress(@$f, %here)\n}\n");
}

void probes_of_control(ProbeWriter *writer) {
    probe_add(writer, "define void @$f() {\n  br label %again\nagain:\n  br label %again\n}\n");
    probe_add(writer, "declare void @callee()\ndefine void @$f() {\n  tail call void @callee()\n  ret void\n}\n");
    probe_add(writer, "define internal void @$f() {\n  call void @$f()\n  ret void\n}\n");
    probe_add(writer, "declare void @callee()\ndefine ptr @$f() {\n  ret ptr @callee\n}\n");
    probe_add(writer, "define internal ptr @$f() {\n  ret ptr @$f\n}\n");
    probe_symbol(writer, "internal global [8 x i8] zeroinitializer");
    probe_symbol(writer, "external global [8 x i8]");
    probe_symbol(writer, "extern_weak global [8 x i8]");
    for (uint32_t bits = 8; bits <= 16 && bits < writer->target->data_address_type->size; bits += 4)
        probe_far_offset(writer, bits);
    if (writer->calls->thread_pointer) {
        probe_symbol(writer, "internal thread_local global [8 x i8] zeroinitializer");
        probe_symbol(writer, "external thread_local global [8 x i8]");
    }
    probe_switch(writer, 1, 6);
    probe_switch(writer, 2, 1);
    probe_switch(writer, 21, 3);
    if (probe_covers(writer, TOPIC_INDIRECT_JUMPS))
        probe_indirect_jumps(writer);
    probe_add(writer, "define void @$f() {\n  call void @llvm.trap()\n  unreachable\n}\n");
}

// ---- Frames ----

// More values than registers, all live across a call.
static void probe_spills(ProbeWriter *writer, const ProbeType *type) {
    probe_bind_type(writer, type);
    probe_bind_format(writer, 'n', "%" PRIu32, probe_crowd(writer, type));
    probe_add(writer, "declare void @callee()\n"
                      "define void @$f(ptr %p) {\n"
                      "  %all = load volatile [$n x $t], ptr %p, align $a\n"
                      "  call void @callee()\n"
                      "  store volatile [$n x $t] %all, ptr %p, align $a\n"
                      "  ret void\n}\n");
}

// An object, and a value that has to outlive a call, in a frame of that size.
static void probe_frame(ProbeWriter *writer, uint64_t bytes, uint32_t alignment) {
    probe_bind_format(writer, 'n', "%" PRIu64, bytes);
    probe_bind_format(writer, 'a', "%" PRIu32, alignment);
    probe_add(writer, "declare void @use(ptr)\n"
                      "define $p @$f($p %a) {\n"
                      "  %object = alloca [$n x i8], align $a\n"
                      "  call void @use(ptr %object)\n"
                      "  ret $p %a\n}\n");
}

static void probe_memory_functions(ProbeWriter *writer, const char *size) {
    probe_bind(writer, 'n', size);
    probe_add(writer, "define void @$f(ptr %to, ptr %from, $p %size) {\n"
                      "  call void @llvm.memcpy.p0.p0.$p(ptr align 8 %to, ptr align 8 %from, $p $n, i1 false)\n"
                      "  ret void\n}\n");
    probe_add(writer, "define void @$f(ptr %to, i8 %byte, $p %size) {\n"
                      "  call void @llvm.memset.p0.$p(ptr align 8 %to, i8 %byte, $p $n, i1 false)\n"
                      "  ret void\n}\n");
}

static void probe_atomics(ProbeWriter *writer) {
    probe_add(writer, "define i8 @$f(ptr %p) {\n"
                      "  %a = load atomic i8, ptr %p seq_cst, align 1\n"
                      "  store atomic i8 %a, ptr %p seq_cst, align 1\n"
                      "  fence seq_cst\n"
                      "  %r = atomicrmw umax ptr %p, i8 %a seq_cst\n"
                      "  ret i8 %r\n}\n");
}

void probes_of_frames(ProbeWriter *writer) {
    for (uint32_t i = 0; i < writer->types.count; i++)
        if (writer->types.items[i].is_legal && (writer->is_thorough || !writer->types.items[i].lanes))
            probe_spills(writer, &writer->types.items[i]);
    // A frame may take a quarter of memory.
    for (uint32_t bits = 3; bits <= 24 && bits + 2 <= writer->target->data_address_type->size; bits += 3)
        probe_frame(writer, (uint64_t)1 << bits, 1);
    probe_frame(writer, 8, 32);
    if (probe_covers(writer, TOPIC_DYNAMIC_STACK))
        probe_add(writer, "declare void @use(ptr)\n"
                          "define void @$f($p %size) {\n"
                          "  %old = call ptr @llvm.stacksave.p0()\n"
                          "  %object = alloca i8, $p %size\n"
                          "  call void @use(ptr %object)\n"
                          "  call void @llvm.stackrestore.p0(ptr %old)\n"
                          "  ret void\n}\n");
    probe_memory_functions(writer, "15");
    probe_memory_functions(writer, "%size");
    if (probe_covers(writer, TOPIC_ATOMICS))
        probe_atomics(writer);
    if (writer->calls->conventions->va_field_count)
        probe_add(writer, "define void @$f(ptr %list, ptr %copy, ...) {\n"
                          "  call void @llvm.va_start.p0(ptr %list)\n"
                          "  call void @llvm.va_copy.p0(ptr %copy, ptr %list)\n"
                          "  ret void\n}\n");
}
