// The table of terms: those of LLVM 22, and the older spellings back to LLVM 14.
#include "read/terms.h"

// clang-format off
#define HONOURED(kind, names, note) {TERM_##kind, VERDICT_HONOURED, names, note, 0}
#define IGNORED(kind, names, note) {TERM_##kind, VERDICT_IGNORED, names, note, 0}
#define WARNED(kind, names, note) {TERM_##kind, VERDICT_WARNED, names, note, 0}
#define REFUSED(kind, names, note) {TERM_##kind, VERDICT_REFUSED, names, note, 0}
#define SETS(kind, names, attributes, note) {TERM_##kind, VERDICT_HONOURED, names, note, attributes}
#define REFUSED_IN_CALLS_TOO(kind, names, note) {TERM_##kind, VERDICT_REFUSED, names, note, FUNCTION_BINDS_CALLERS}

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
    SETS(CONVENTION, "msp430_intrcc, avr_intrcc, avr_signalcc, x86_intrcc", FUNCTION_INTERRUPT,
         "the function cannot be called, and is refused unless it has the attribute `interrupt`"),
    HONOURED(PARAMETER, "inreg", "the description's conventions can ask about it"),
    SETS(STRING, "interrupt", FUNCTION_INTERRUPT | FUNCTION_MAKES_NO_TAIL_CALLS,
         "the function is an interrupt handler"),

    // ---- Code models and position independence ----

    IGNORED(MODULE_FLAG, "PIC Level, PIE Level", "`dso_local` says how each symbol is reached"),
    WARNED(MODULE_FLAG, "Code Model, Large Data Threshold", "the description has one code model"),
    WARNED(SYMBOL, "code_model", "the description has one code model"),
    IGNORED(SYMBOL, "localdynamic, initialexec, localexec", "the description has one way to a thread's data"),
    IGNORED(MODULE_FLAG, "direct-access-external-data, SemanticInterposition, RtLibUseGOT",
            "`dso_local` says how each symbol is reached"),

    // ---- Functions ----

    SETS(FUNCTION, "noreturn", FUNCTION_NEVER_RETURNS, "nothing is kept for after the call"),
    SETS(FUNCTION, "returns_twice", FUNCTION_RETURNS_TWICE, "the caller's values survive a second return"),
    SETS(FUNCTION, "nobuiltin", FUNCTION_IS_NOT_BUILT_IN, "the call stays a call"),
    SETS(STRING, "frame-pointer=all", FUNCTION_KEEPS_FRAME_POINTER, "there is a frame pointer"),
    SETS(STRING, "frame-pointer=non-leaf, frame-pointer=non-leaf-no-reserve", FUNCTION_KEEPS_FRAME_POINTER_IF_CALLING,
         "there is a frame pointer if the function calls"),
    SETS(STRING, "disable-tail-calls=true", FUNCTION_MAKES_NO_TAIL_CALLS, "only `musttail` makes a tail call"),
    REFUSED(FUNCTION, "naked", "its body would have to be assembly"),
    REFUSED(SYMBOL, "prefix, prologue", "no data is put in front of a function"),
    REFUSED(PARAMETER, "inalloca, preallocated", "a caller cannot build its arguments in place"),
};
// clang-format on

const uint32_t cg_term_count = COUNT_OF(cg_terms);
