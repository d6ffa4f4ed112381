// The table of terms: those of LLVM 22, and the older spellings back to LLVM 14.
#include "read/terms.h"

// clang-format off
#define HONOURED(kind, names, note) {TERM_##kind, VERDICT_HONOURED, names, note, 0}
#define IGNORED(kind, names, note) {TERM_##kind, VERDICT_IGNORED, names, note, 0}
#define WARNED(kind, names, note) {TERM_##kind, VERDICT_WARNED, names, note, 0}
#define REFUSED(kind, names, note) {TERM_##kind, VERDICT_REFUSED, names, note, 0}
#define SETS(kind, names, attributes, note) {TERM_##kind, VERDICT_HONOURED, names, note, attributes}
#define WARNED_IN_CALLS_TOO(kind, names, note) {TERM_##kind, VERDICT_WARNED, names, note, FUNCTION_BINDS_CALLERS}
#define REFUSED_IN_CALLS_TOO(kind, names, note) {TERM_##kind, VERDICT_REFUSED, names, note, FUNCTION_BINDS_CALLERS}
#define REFUSED_IN_CALLS(kind, names, note) \
    {TERM_##kind, VERDICT_REFUSED, names, note, FUNCTION_BINDS_CALLERS | FUNCTION_SPARES_BODY}

// Rows that share a note share one warning.
static const char no_branch_marks[] = "the targets of indirect branches are not marked",
                  no_signing[] = "return addresses and pointers are not signed",
                  no_shadow_stack[] = "the code is not made for a shadow stack",
                  no_thunks[] = "returns and indirect branches do not go through thunks",
                  no_patching[] = "no room is left for patching functions",
                  no_tags[] = "memory is not tagged",
                  no_type_checks[] = "functions carry no type for indirect calls to check";

const TermRow cg_terms[] = {
    // ---- The machine and its features ----

    HONOURED(STRING, "target-features, target-cpu, use-soft-float", "they choose features, as the description says"),
    HONOURED(STRING, "target-abi", "it must be one that the description names"),
    HONOURED(MODULE_FLAG, "target-abi", "it must be one that the description names"),
    SETS(FUNCTION, "noimplicitfloat", FUNCTION_AVOIDS_FLOATS, "copies and integers stay out of the float registers"),
    IGNORED(STRING, "tune-cpu", "the description has one set of costs"),
    IGNORED(MODULE_FLAG, "riscv-isa", "each function's `target-features` say the same"),

    // ---- Conventions and handlers ----

    IGNORED(CONVENTION, "ccc", "it is the default"),
    HONOURED(CONVENTION,
             "cc, fastcc, coldcc, tailcc, ghccc, anyregcc, preserve_mostcc, preserve_allcc, preserve_nonecc, "
             "cxx_fast_tlscc, swiftcc, swifttailcc, cfguard_checkcc, graalcc, webkit_jscc, hhvmcc, hhvm_ccc, "
             "x86_stdcallcc, x86_fastcallcc, x86_thiscallcc, x86_vectorcallcc, x86_regcallcc, "
             "x86_64_sysvcc, win64cc, intel_ocl_bicc, arm_apcscc, arm_aapcscc, arm_aapcs_vfpcc, "
             "aarch64_sve_vector_pcs, aarch64_sme_preservemost_from_x0, aarch64_sme_preservemost_from_x1, "
             "aarch64_sme_preservemost_from_x2, m68k_rtdcc, "
             "riscv_vector_cc, riscv_vls_cc, cheriot_compartmentcallcc, cheriot_compartmentcalleecc, "
             "cheriot_librarycallcc, ptx_kernel, ptx_device, spir_func, spir_kernel, amdgpu_vs, amdgpu_ls, "
             "amdgpu_hs, amdgpu_es, amdgpu_gs, amdgpu_ps, amdgpu_cs, amdgpu_cs_chain, amdgpu_cs_chain_preserve, "
             "amdgpu_kernel, amdgpu_gfx, amdgpu_gfx_whole_wave",
             "used if the description has the convention, and refused if not"),
    SETS(CONVENTION, "aarch64_vector_pcs", FUNCTION_KEEPS_MORE,
         "used if the description has the convention; if not, the function can be called but not exported"),
    SETS(STRING, "no_caller_saved_registers", FUNCTION_KEEPS_MORE,
         "names a convention; if the description lacks it, the function can be called but not exported"),
    SETS(CONVENTION, "msp430_intrcc, x86_intrcc", FUNCTION_INTERRUPT,
         "the function cannot be called, and is refused unless it has the attribute `interrupt`"),
    SETS(CONVENTION, "avr_intrcc, avr_signalcc", FUNCTION_INTERRUPT | FUNCTION_MAKES_NO_TAIL_CALLS,
         "as the attributes `interrupt` and `signal`"),
    SETS(STRING, "interrupt, signal", FUNCTION_INTERRUPT | FUNCTION_MAKES_NO_TAIL_CALLS,
         "the function is an interrupt handler"),

    // ---- Code models and position independence ----

    HONOURED(MODULE_FLAG, "PIC Level, PIE Level", "code for a shared library reaches its symbols as one must"),
    HONOURED(MODULE_FLAG, "Code Model", "refused unless the description lists the model"),
    IGNORED(MODULE_FLAG, "Large Data Threshold", "it only refines a code model"),
    WARNED(SYMBOL, "code_model", "all symbols are reached as the file's code model says"),
    HONOURED(SYMBOL, "initialexec, localexec", "the variable is at a fixed distance from the thread pointer"),
    IGNORED(SYMBOL, "localdynamic", "the general way to a library's thread-locals serves"),
    IGNORED(MODULE_FLAG, "direct-access-external-data, SemanticInterposition, RtLibUseGOT",
            "`dso_local` says how each symbol is reached"),

    // ---- Parameters and results ----

    HONOURED(PARAMETER, "signext, zeroext, byval, sret, align, alignstack", "they decide how the value is passed"),
    HONOURED(PARAMETER, "inreg", "the description's convention can ask about it; a warning if that gives no register"),
    HONOURED(PARAMETER, "elementtype", "the type of an operand in memory of inline assembly"),
    IGNORED(PARAMETER, "noext, byref, immarg", "the value is passed as it is"),
    IGNORED(PARAMETER,
            "allocalign, allocptr, captures, dead_on_return, dead_on_unwind, dereferenceable, dereferenceable_or_null, "
            "initializes, noalias, nocapture, nofpclass, nofree, nonnull, noundef, range, readnone, readonly, "
            "returned, writable, writeonly",
            "promises, which nothing here relies on"),
    REFUSED(PARAMETER, "inalloca, preallocated", "a caller cannot build its arguments in place"),
    REFUSED(PARAMETER, "nest, swiftself, swiftasync, swifterror", "no convention has a register for it"),

    // ---- Instructions ----

    HONOURED(FLAG, "volatile, atomic, syncscope, unordered, monotonic, acquire, release, acq_rel, seq_cst",
             "the access is made, and ordered at least as strongly as it asks"),
    HONOURED(FLAG, "nuw, nsw, exact, disjoint, nneg, inbounds", "relied on, except where the value is frozen"),
    HONOURED(FLAG, "tail, musttail, notail", "a tail call is made if it can be, made or refused, or not made"),
    IGNORED(FLAG, "nusw, inrange, samesign", "promises, which nothing here relies on"),
    IGNORED(FLAG, "fast, nnan, ninf, nsz, arcp, contract, afn, reassoc", "the exact result is always allowed"),
    IGNORED(FLAG, "weak", "a `cmpxchg` that never fails without cause is also a weak one"),
    HONOURED(FLAG, "sideeffect, alignstack", "inline assembly always stays in its place, and may ask for an aligned stack"),
    IGNORED(FLAG, "unwind", "an exception from inline assembly passes through the function as one from a call does"),
    REFUSED(FLAG, "inteldialect", "the assembler reads one syntax, which is that of the description"),

    // ---- Symbols ----

    HONOURED(SYMBOL,
             "private, internal, external, extern_weak, available_externally, weak, weak_odr, linkonce, linkonce_odr, "
             "common, appending",
             "linkage; `linkonce` is taken as `weak`, and `appending` is for the lists named `llvm.*`"),
    HONOURED(SYMBOL, "default, hidden, protected, dso_local, dso_preemptable", "who sees the symbol or may replace it"),
    HONOURED(SYMBOL, "thread_local, section, align, addrspace=0", "where the symbol lies"),
    IGNORED(SYMBOL, "unnamed_addr, local_unnamed_addr", "they allow merging, which is not done"),
    IGNORED(SYMBOL, "externally_initialized", "no load is replaced by a variable's initial value"),
    HONOURED(SYMBOL, "comdat, comdat=any",
             "a section group, if the assembler has those; if not, the linker chooses among weak symbols one by one"),
    IGNORED(SYMBOL, "comdat=nodeduplicate", "every copy is kept, as with no comdat"),
    SETS(SYMBOL, "personality", FUNCTION_HAS_PERSONALITY, "the unwinder calls it to find the landing pads"),
    IGNORED(SYMBOL, "no_sanitize_address, no_sanitize_hwaddress, sanitize_address_dyninit",
            "for passes that clang has run already"),
    WARNED(SYMBOL, "comdat=exactmatch, comdat=largest, comdat=samesize", "the first definition wins, unchecked"),
    WARNED(SYMBOL, "dllimport, dllexport", "no tables for Windows libraries are used or written"),
    WARNED(SYMBOL, "partition", "the program is not split into partitions"),
    WARNED(SYMBOL, "gc", "no maps of the stack are written for a collector"),
    WARNED(SYMBOL, "sanitize_memtag", no_tags),
    REFUSED(SYMBOL, "prefix, prologue", "no data is put in front of a function"),
    REFUSED(SYMBOL, "addrspace", "unless the description has that `MemorySpace`"),

    // ---- Functions: calls and frames ----

    SETS(FUNCTION, "noreturn", FUNCTION_NEVER_RETURNS, "nothing is kept for after the call"),
    SETS(FUNCTION, "returns_twice", FUNCTION_RETURNS_TWICE, "the caller's values survive a second return"),
    SETS(FUNCTION, "nobuiltin", FUNCTION_IS_NOT_BUILT_IN, "the call stays a call"),
    SETS(STRING, "no-builtins, no-builtin-bcmp", FUNCTION_CALLS_NO_BUILT_IN, "its calls of `bcmp` stay calls"),
    IGNORED(STRING, "no-builtin-*", "no other call is replaced"),
    SETS(STRING, "frame-pointer=all, frame-pointer=reserved", FUNCTION_KEEPS_FRAME_POINTER,
         "there is a frame pointer, if the machine has one"),
    SETS(STRING, "frame-pointer=non-leaf, frame-pointer=non-leaf-no-reserve", FUNCTION_KEEPS_FRAME_POINTER_IF_CALLING,
         "the same, if the function calls"),
    SETS(STRING, "disable-tail-calls=true", FUNCTION_MAKES_NO_TAIL_CALLS, "only `musttail` makes a tail call"),
    SETS(STRING, "no-jump-tables=true", FUNCTION_AVOIDS_JUMP_TABLES, "a switch becomes comparisons"),
    SETS(STRING, "dontcall-error, dontcall-warn", FUNCTION_IS_NOT_TO_BE_CALLED, "a call gets an error or a warning"),
    IGNORED(STRING,
            "frame-pointer=none, disable-tail-calls=false, no-jump-tables=false, sign-return-address=none, "
            "branch-target-enforcement=false, branch-protection-pauth-lr=false, guarded-control-stack=false, "
            "zero-call-used-regs=skip, patchable-function-entry=0, patchable-function-prefix=0, "
            "function-instrument=xray-never, no-stack-arg-probe",
            "they ask for nothing"),
    IGNORED(FUNCTION, "noredzone", "nothing is ever kept beyond the stack pointer"),
    SETS(FUNCTION, "uwtable", FUNCTION_HAS_UNWIND_TABLE,
         "it gets frame information, if the description states DWARF numbers and its assembler takes that"),
    SETS(FUNCTION, "nounwind", FUNCTION_NEVER_UNWINDS,
         "where there is an unwinder, a function without this gets frame information too"),
    IGNORED(FUNCTION, "nonlazybind", "a call that is bound lazily does the same"),
    WARNED(STRING, "indirect-tls-seg-refs", "a thread's data is reached as the description says"),
    WARNED(STRING, "warn-stack-size", "the sizes of frames are not checked"),
    WARNED(STRING, "bss-section, data-section, rodata-section, relro-section, implicit-section-name",
           "`#pragma clang section` moves nothing; use the attribute `section`"),
    WARNED_IN_CALLS_TOO(STRING, "trap-func-name", "a trap is the machine's own, and calls no chosen function"),
    WARNED_IN_CALLS_TOO(STRING, "long-call, short-call", "calls reach as far as the description's do"),
    SETS(FUNCTION, "naked", FUNCTION_IS_NAKED, "the function gets no prologue and no epilogue"),
    REFUSED(FUNCTION, "alignstack",
            "a function relies on its caller to align the stack, so only a handler may ask, for what the ABI gives"),
    REFUSED(STRING, "stackrealign", "a function relies on its caller to align the stack"),
    REFUSED_IN_CALLS(STRING, "no_callee_saved_registers", "a caller relies on the registers that the convention keeps"),
    REFUSED_IN_CALLS_TOO(FUNCTION, "preallocated", "a caller cannot build its arguments in place"),
    REFUSED_IN_CALLS_TOO(STRING,
                         "aarch64_pstate_sm_enabled, aarch64_pstate_sm_body, aarch64_pstate_za_*, aarch64_new_*, "
                         "aarch64_in_*, aarch64_out_*, aarch64_inout_*, cmse_nonsecure_call",
                         "no call changes the processor's mode"),
    REFUSED(STRING, "cmse_nonsecure_entry, save-fp", "the description has no such entry and exit"),
    IGNORED(STRING, "aarch64_pstate_sm_compatible, aarch64_preserves_*, aarch64_za_state_agnostic",
            "the state that they speak of is never touched"),
    WARNED(STRING, "mips16, micromips", "the instructions are those of the description"),
    IGNORED(STRING, "nomips16, nomicromips", "they ask for nothing"),

    // ---- Functions: floats ----

    IGNORED(FUNCTION, "strictfp", "its arithmetic is in `llvm.experimental.constrained.*`, which are refused"),
    IGNORED(STRING, "denormal-fp-math, denormal-fp-math-f32",
            "they tell how the program sets the processor up, and ask for no code"),
    IGNORED(STRING,
            "no-trapping-math, no-infs-fp-math, no-nans-fp-math, no-signed-zeros-fp-math, approx-func-fp-math, "
            "unsafe-fp-math, less-precise-fpmad, reciprocal-estimates, correctly-rounded-divide-sqrt-fp-math",
            "the exact result is always allowed"),

    // ---- Functions: hardening and instrumentation ----

    SETS(FUNCTION, "ssp", FUNCTION_PROTECTS_LARGE_BUFFERS,
         "it gets a stack protector if a buffer may overflow; a warning if the description has no guard"),
    SETS(FUNCTION, "sspstrong", FUNCTION_PROTECTS_STRONGLY, "the same, for any variable whose address is taken"),
    SETS(FUNCTION, "sspreq", FUNCTION_PROTECTS_ALWAYS, "the same, whatever variables it has"),
    HONOURED(STRING, "stack-protector-buffer-size", "the least size of a buffer for `ssp`"),
    WARNED(FUNCTION, "safestack", "there is no second stack for buffers"),
    WARNED(FUNCTION, "shadowcallstack", no_shadow_stack),
    WARNED(FUNCTION, "speculative_load_hardening", "loads are not hardened against speculation"),
    WARNED(FUNCTION, "fn_ret_thunk_extern", no_thunks),
    WARNED(FUNCTION, "sanitize_memtag", no_tags),
    WARNED(FUNCTION, "hybrid_patchable", no_patching),
    WARNED(STRING, "patchable-function, patchable-function-entry, patchable-function-prefix, "
                   "patchable-function-entry-section", no_patching),
    WARNED(STRING,
           "instrument-function-entry, instrument-function-entry-inlined, instrument-function-exit, "
           "instrument-function-exit-inlined, fentry-call, mnop-mcount, mrecord-mcount",
           "no profiler is called on entry or exit"),
    WARNED(STRING, "function-instrument, xray-*", "functions get no XRay sleds"),
    HONOURED(STRING, "probe-stack", "a frame within a page needs no probes; any other gets none, and a warning"),
    WARNED(STRING, "split-stack", "the stack does not grow in segments"),
    WARNED(STRING, "zero-call-used-regs", "registers are not cleared on return"),
    WARNED(STRING, "sign-return-address, branch-protection-pauth-lr, ptrauth-*", no_signing),
    WARNED(STRING, "branch-target-enforcement", no_branch_marks),
    WARNED(STRING, "guarded-control-stack, hw-shadow-stack", no_shadow_stack),
    WARNED(STRING, "aarch64-jump-table-hardening", "jump tables are not hardened"),
    IGNORED(STRING, "stack-probe-size, sign-return-address-key, hwasan-abi",
            "details of something that is asked for separately"),
    IGNORED(FUNCTION, "nocf_check", "it turns off a check that is never made"),
    IGNORED(FUNCTION,
            "sanitize_address, sanitize_alloc_token, sanitize_hwaddress, sanitize_memory, "
            "sanitize_numerical_stability, sanitize_realtime, sanitize_realtime_blocking, sanitize_thread, "
            "sanitize_type, disable_sanitizer_instrumentation, nosanitize_bounds, nosanitize_coverage, noprofile, "
            "skipprofile, presplitcoroutine, coro_elide_safe, coro_only_destroy_when_complete",
            "for passes that clang has run already"),

    // ---- Functions: for optimisers ----

    IGNORED(FUNCTION,
            "allockind, allocsize, argmemonly, inaccessiblemem_or_argmemonly, inaccessiblememonly, memory, "
            "mustprogress, nocallback, nocreateundeforpoison, nodivergencesource, nofree, norecurse, nosync, "
            "readnone, readonly, speculatable, vscale_range, willreturn, writeonly",
            "promises, which nothing here relies on"),
    SETS(FUNCTION, "optsize", FUNCTION_IS_KEPT_SMALL, "an instruction's cost is its bytes"),
    SETS(FUNCTION, "minsize", FUNCTION_IS_KEPT_SMALL | FUNCTION_SHARES_CODE,
         "the same, and it shares repeated instructions with other such functions"),
    SETS(FUNCTION, "optnone", FUNCTION_IS_UNOPTIMISED,
         "its variables stay in memory and its statements in order, for a debugger"),
    IGNORED(FUNCTION,
            "alwaysinline, builtin, cold, hot, inlinehint, jumptable, noinline, optdebug, optforfuzzing",
            "advice to optimisers, which does not change what a program does"),
    IGNORED(FUNCTION, "null_pointer_is_valid", "an access at address 0 is made like any other"),
    IGNORED(FUNCTION, "convergent, noduplicate", "they matter only where threads run in lockstep"),
    IGNORED(FUNCTION, "nomerge", "it only keeps calls apart for a debugger, which shows no line for a shared one"),
    IGNORED(STRING,
            "alloc-family, alloc-variant-zeroed, min-legal-vector-width, prefer-vector-width, modular-format, "
            "no-inline-line-tables, nooutline, llvm.assume, profile-sample-accurate, use-sample-profile, "
            "sample-profile-suffix-elision-policy, vector-function-abi-variant, _ZGV*, thunk, uniform-work-group-size, "
            "function-inline-*, call-inline-cost, call-threshold-bonus, inline-remark, fmv-features, "
            "coroutine.presplit, "
            "sanitize_thread_no_checking_at_run_time",
            "advice to optimisers, which does not change what a program does"),

    // ---- Metadata ----

    HONOURED(METADATA, "prof", "the weights of a conditional branch guide layout and allocation"),
    HONOURED(METADATA, "llvm.module.flags", "see the module flags"),
    HONOURED(METADATA, "dbg, DIAssignID, llvm.dbg.*", "they become DWARF"),
    IGNORED(METADATA, "srcloc, heapallocsite", "they serve clang's own messages, and CodeView"),
    IGNORED(METADATA,
            "tbaa, tbaa.struct, llvm.errno.tbaa, alias.scope, noalias, noalias.addrspace, range, nonnull, noundef, "
            "align, dereferenceable, dereferenceable_or_null, invariant.load, invariant.group, captures, nofree, "
            "callees, callback, type, vcall_visibility, fpmath, mmra, llvm.access.group, "
            "llvm.mem.parallel_loop_access",
            "promises, which nothing here relies on"),
    IGNORED(METADATA,
            "llvm.loop, irr_loop, unpredictable, nontemporal, make.implicit, section_prefix, memprof, callsite, "
            "riscv-nontemporal-domain, PGOFuncName, PGOName",
            "advice to optimisers, which does not change what a program does"),
    IGNORED(METADATA,
            "nosanitize, alloc_token, coro.outside.frame, stack-protector, llvm.asan.globals, llvm.gcov, "
            "llvm.preserve.access.index",
            "for passes that clang has run already, or that are asked for separately"),
    IGNORED(METADATA, "annotation, llvm.ident, llvm.commandline, llvm.embedded.objects, llvm.named.register.*",
            "notes on how the IR was made"),
    WARNED(METADATA, "kcfi_type, func_sanitize", no_type_checks),
    WARNED(METADATA, "pcsections, callee_type, llvm.pseudo_probe_desc", "no tables that describe the code are written"),
    WARNED(METADATA, "associated, implicit.ref, exclude", "the linker is not told when to keep or drop the section"),
    WARNED(METADATA, "absolute_symbol", "the symbol is reached like any other"),
    WARNED(METADATA, "llvm.linker.options, llvm.dependent-libraries", "nothing is passed on to the linker"),

    // ---- Operand bundles ----

    IGNORED(BUNDLE, "align, cold, dereferenceable, dereferenceable_or_null, ignore, nonnull, noundef, separate_storage",
            "on `llvm.assume` they are promises; any bundle on another call is refused"),
    REFUSED(BUNDLE,
            "deopt, funclet, gc-transition, gc-live, cfguardtarget, preallocated, clang.arc.attachedcall, ptrauth, "
            "kcfi, convergencectrl, deactivation-symbol",
            "it changes what the call does"),

    // ---- Module flags ----

    IGNORED(MODULE_FLAG, "wchar_size, min_enum_size, short_wchar, short_enum",
            "the IR's types have these sizes already; the linker is not told, and so cannot compare them"),
    IGNORED(MODULE_FLAG, "frame-pointer, uwtable", "defaults for new functions; each function has its own attribute"),
    IGNORED(MODULE_FLAG,
            "Dwarf Version, DWARF64, Debug Info Version, CodeView, CodeViewGHash, debug-info-assignment-tracking",
            "debug information is always DWARF 4, which debuggers of later versions read too"),
    IGNORED(MODULE_FLAG, "SmallDataLimit, SkipRaxSetup, MaxTLSAlign, CG Profile",
            "they allow a shortcut, and the code is right without it"),
    IGNORED(MODULE_FLAG,
            "ThinLTO, EnableSplitLTOUnit, UnifiedLTO, LTOPostLink, Virtual Function Elim, ProfileSummary, "
            "CSProfileSummary, EnableValueProfiling, MemProfProfileFilename, CFI Canonical Jump Tables, Cross-DSO CFI, "
            "cfi-normalize-integers, nosanitize_*, alloc-token-*, openmp, SDK Version",
            "for passes that run before code is generated"),
    HONOURED(MODULE_FLAG, "stack-protector-guard*",
             "the guard can be made a variable of any name; another place gets a warning, and no protector"),
    IGNORED(MODULE_FLAG,
            "stack-probe-size, kcfi-*, cf-branch-label-scheme, sign-return-address-all, "
            "sign-return-address-with-bkey, indirect_branch_cs_prefix, tag-stack-memory-buildattr, "
            "aarch64-elf-pauthabi-*",
            "details of something that is asked for separately"),
    IGNORED(MODULE_FLAG,
            "NumRegisterParameters=0, branch-target-enforcement=0, sign-return-address=0, "
            "branch-protection-pauth-lr=0, guarded-control-stack=0, cf-protection-branch=0, cf-protection-return=0, "
            "ptrauth-elf-got=0, ptrauth-sign-personality=0",
            "they ask for nothing"),
    IGNORED(MODULE_FLAG, "probe-stack", "each function has the attribute too"),
    WARNED(MODULE_FLAG, "cf-protection-branch, branch-target-enforcement, cfguard, ehcontguard", no_branch_marks),
    WARNED(MODULE_FLAG, "cf-protection-return, guarded-control-stack", no_shadow_stack),
    WARNED(MODULE_FLAG, "sign-return-address, branch-protection-pauth-lr, ptrauth-*", no_signing),
    WARNED(MODULE_FLAG, "function_return_thunk_extern", no_thunks),
    WARNED(MODULE_FLAG, "ms-hotpatch", no_patching),
    WARNED(MODULE_FLAG, "kcfi", no_type_checks),
    WARNED(MODULE_FLAG, "NumRegisterParameters", "library routines are called by the description's convention"),
    WARNED(MODULE_FLAG, "Objective-C *", "no image information is written for Objective-C"),
    REFUSED(MODULE_FLAG, "override-stack-alignment", "the stack has the description's alignment, and no other"),
};
// clang-format on

const uint32_t cg_term_count = COUNT_OF(cg_terms);
