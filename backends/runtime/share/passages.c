// Each call that can go to a symbol gives several passages, by where it leaves the return address:
//
//   the ABI's link    as it is; with a frame in the routine, which may then call; and with the link's old value put
//                     aside in a spare register, for a function that has not saved it
//   another register  as it is, which also serves for prologues
//   the stack         as it is; and for prologues, with the address popped into a spare register
//
// The instruction that returns is found by running each candidate on paper.
#include "share/passages.h"

#include "frame/facts.h"
#include "frame/frame.h"
#include "frame/prologue.h"
#include "frame/pushes.h"
#include "machine/halves.h"
#include "machine/registers.h"
#include "mir/moves.h"
#include "share/loose.h"
#include "share/suits.h"
#include "support/bits.h"

#include <string.h>

enum { MOST_CHOSEN_LINKS = 2 }; // for a call that can leave its return address in any of a class

typedef struct {
    Context *context;
    const Machine *machine;
    const CallTables *calls;
    CgArena *arena;
    SymbolId function; // stands for any routine
    Passages *found;
    ARRAY(PhysicalRegister) spares; // that no callee keeps, the least often used first
    Opcode final_jump;
} PassageSearch;

// ---- Instructions ----

static CodeCursor start_draft(const PassageSearch *search) {
    Code *code = cg_code_new(search->context, search->function);
    code->frame = ARENA_NEW(&search->context->function_arena, Frame, 1);
    ARRAY_PUSH(&search->context->function_arena, code->blocks, (CodeBlock){0});
    ARRAY_PUSH(&search->context->function_arena, code->order, 0);
    return (CodeCursor){.code = code, .reason = REASON_FRAME};
}

static void keep_draft(const PassageSearch *search, const Code *draft, LooseList *list) {
    FOR_EACH_INSTRUCTION (instruction, draft, 0)
        ARRAY_PUSH(search->arena, *list, cg_loose_copy(search->arena, draft, instruction));
}

// Each register operand is `physical`, and any other is the routine.
static LooseInstruction make_instruction(const PassageSearch *search, Opcode opcode, PhysicalRegister physical) {
    const InstructionInfo *info = &search->machine->instructions[opcode];
    CodeOperand *operands = ARENA_NEW(search->arena, CodeOperand, info->operand_count);
    for (uint32_t i = 0; i < info->operand_count; i++)
        operands[i] = info->operands[i].kind == OPERAND_REGISTER
                          ? code_physical(physical, i < info->output_count ? CODE_WRITTEN : 0)
                          : (CodeOperand){.kind = CODE_SYMBOL, .id = search->function};
    return (LooseInstruction){.operands = operands, .opcode = opcode, .is_of_frame = true};
}

static bool takes_register(const Machine *machine, const OperandInfo *operand, PhysicalRegister physical) {
    return operand->kind == OPERAND_REGISTER &&
           bitset_has(machine->registers->classes[operand->register_class].members, physical);
}

static bool is_usable(const PassageSearch *search, const InstructionInfo *info) {
    return !(info->properties & INSTRUCTION_OPAQUE) && !info->list &&
           context_has_features(search->context, info->features);
}

// ---- The way back ----

static void run_on_paper(FrameFacts *facts, const LooseInstruction *loose, bool is_entry) {
    cg_facts_execute(facts, &(Subject){.info = &facts->machine->instructions[loose->opcode],
                                       .operands = loose->operands,
                                       .is_framework = true,
                                       .stores_count = true,
                                       .is_entry = is_entry});
}

static bool comes_back(const PassageSearch *search, const Passage *passage, const LooseInstruction *exit) {
    const InstructionInfo *info = &search->machine->instructions[exit->opcode];
    FrameFacts facts = cg_facts_new(start_draft(search).code, &search->context->function_arena);
    cg_facts_set_stack_pointer(&facts, 0);
    if (facts.return_stack.step)
        cg_facts_set_return_pointer(&facts, facts.return_stack.first_pointer);
    run_on_paper(&facts, &passage->entry, true);
    for (uint32_t i = 0; i < passage->opening.count; i++)
        run_on_paper(&facts, &passage->opening.items[i], false);

    bool returns = info->properties & INSTRUCTION_RETURNS;
    const Expression *transfer = cg_suits_find_effect(search->machine, info, returns ? OP_RET : OP_BRIND);
    ValueFacts value;
    cg_facts_evaluate(&facts, &(Subject){.info = info, .operands = exit->operands},
                      expression_child(search->machine, transfer, 0), &value);
    // The ABI's own call and return may keep the address in a form that cannot be followed.
    bool is_believed = returns && !passage->holder && passage->link == search->calls->return_address;
    for (uint32_t i = 0; i < value.count; i++)
        if ((value.bytes[i].kind != FACT_RETURN || value.bytes[i].index != i) &&
            !(is_believed && value.bytes[i].kind == FACT_LOST))
            return false;
    run_on_paper(&facts, exit, false);
    cg_facts_read_register(&facts, search->calls->stack_pointer, 0, TYPE_INTEGER(search->machine->data_address_bits),
                           &value);
    int64_t offset;
    return cg_facts_is_stack_address(&facts, &value, &offset) && !offset;
}

// A processor predicts a true return, and the one that does least is no return from an interrupt.
static uint32_t rank_of_exit(const InstructionInfo *info) {
    uint32_t rank = info->properties & INSTRUCTION_RETURNS ? 0 : 1U << 24;
    for (const PhysicalRegister *written = info->implicit_defs; *written; written++)
        rank += 1U << 16;
    return rank + info->size;
}

static bool find_way_back(const PassageSearch *search, Passage *passage) {
    const Machine *machine = search->machine;
    PhysicalRegister place = passage->holder ? passage->holder : passage->link;
    LooseInstruction best = {0};
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (!(info->properties & INSTRUCTION_JUMPS_INDIRECTLY || cg_suits_find_effect(machine, info, OP_RET)) ||
            !is_usable(search, info) || info->output_count || info->operand_count > 1 ||
            (info->operand_count && !takes_register(machine, info->operands, place)) ||
            (best.opcode && rank_of_exit(info) >= rank_of_exit(&machine->instructions[best.opcode])))
            continue;
        LooseInstruction exit = make_instruction(search, opcode, place);
        best = comes_back(search, passage, &exit) ? exit : best;
    }
    if (best.opcode)
        ARRAY_PUSH(search->arena, passage->closing, best);
    return best.opcode != OPCODE_NONE;
}

// ---- Adding one ----

typedef ARRAY(PhysicalRegister) SpoiledRegisters;

static void note_spoiled(const PassageSearch *search, const Passage *passage, SpoiledRegisters *spoiled,
                         PhysicalRegister physical) {
    const RegisterCache *cache = cg_register_cache(search->context);
    if (!cg_register_overlaps(cache, physical, search->calls->stack_pointer) &&
        physical != search->calls->return_stack && !(passage->shelter && physical == passage->link))
        ARRAY_PUSH(search->arena, *spoiled, physical);
}

// Gives the bytes of the list.
static uint32_t study_list(const PassageSearch *search, const Passage *passage, SpoiledRegisters *spoiled,
                           LooseList list) {
    CodeCursor draft = start_draft(search);
    cg_loose_insert_all(&draft, list);
    uint32_t bytes = 0;
    FOR_EACH_INSTRUCTION (instruction, draft.code, 0) {
        const InstructionInfo *info = code_info(draft.code, instruction);
        bytes += cg_loose_size(draft.code, instruction);
        for (const PhysicalRegister *written = info->implicit_defs; *written; written++)
            note_spoiled(search, passage, spoiled, *written);
        for (uint32_t i = 0; i < info->output_count; i++)
            note_spoiled(search, passage, spoiled, (PhysicalRegister)code_operands(draft.code, instruction)[i].id);
    }
    return bytes;
}

static void add_passage(const PassageSearch *search, Passage passage, PassageKind kind) {
    if (search->found->count == MOST_PASSAGES)
        return;
    SpoiledRegisters spoiled = {0};
    passage.detour_bytes = study_list(search, &passage, &spoiled, (LooseList){&passage.entry, 1, 1});
    passage.detour_bytes += study_list(search, &passage, &spoiled, passage.before);
    passage.detour_bytes += study_list(search, &passage, &spoiled, passage.after);
    passage.routine_bytes = study_list(search, &passage, &spoiled, passage.opening);
    passage.routine_bytes += study_list(search, &passage, &spoiled, passage.closing);
    ARRAY_PUSH(search->arena, spoiled, 0);
    passage.spoiled = spoiled.items;
    passage.kind = kind;
    passage.number = search->found->count++;
    search->found->all[passage.number] = passage;
}

// ---- A return address in the ABI's link ----

static void write_frame(void *draft) {
    if (cg_frame_place_slots(draft))
        cg_prologue_insert(draft);
}

// The routine's frame is that of a function which only calls, and in which every register is in use.
static void add_with_frame(const PassageSearch *search, Passage passage) {
    size_t unit_bytes = bitset_words(search->machine->registers->unit_count) * sizeof(uint64_t);
    CodeCursor cursor = start_draft(search);
    Code *draft = cursor.code;
    draft->stage = CODE_ALLOCATED;
    draft->frame->argument_units =
        memset(cg_arena_reserve(&search->context->function_arena, unit_bytes, 1), UINT8_MAX, unit_bytes);
    cg_loose_insert(&cursor, &passage.entry);
    cg_loose_insert_all(&cursor, passage.closing);
    for (PhysicalRegister physical = 1; physical < search->machine->registers->register_count; physical++)
        if (!cg_register_overlaps(cg_register_cache(search->context), physical, passage.link))
            cg_code_add_operand(draft, code_physical(physical, 0));
    if (!cg_attempt(&search->context->failure, write_frame, draft) || draft->frame->saved.count != 1)
        return;

    passage.closing = (LooseList){0};
    LooseList *list = &passage.opening;
    FOR_EACH_INSTRUCTION (instruction, draft, 0) {
        if (code_has(draft, instruction, INSTRUCTION_CALLS))
            list = &passage.closing;
        else
            ARRAY_PUSH(search->arena, *list, cg_loose_copy(search->arena, draft, instruction));
    }
    passage.frame.saved_depth = draft->frame->saved_depth;
    ARRAY_PUSH(search->arena, passage.frame.saved, draft->frame->saved.items[0]);
    passage.depth = draft->frame->size;
    passage.takes_calls = true;
    add_passage(search, passage, PASSAGE_TO_MIDDLE);
}

static void add_with_shelter(const PassageSearch *search, Passage passage) {
    for (uint32_t i = 0; i < search->spares.count; i++) {
        CodeCursor there = start_draft(search), back = start_draft(search);
        passage.shelter = search->spares.items[i];
        if (!cg_move_insert_copy(&there, passage.shelter, passage.link, NULL) ||
            !cg_move_insert_copy(&back, passage.link, passage.shelter, NULL))
            continue;
        keep_draft(search, there.code, &passage.before);
        add_passage(search, passage, PASSAGE_TO_PROLOGUE); // which saves the shelter in the link's place
        keep_draft(search, back.code, &passage.after);
        add_passage(search, passage, PASSAGE_TO_MIDDLE);
        return;
    }
}

// ---- A return address on the stack ----

static bool try_popping(const PassageSearch *search, Passage passage, const PhysicalRegister *pieces) {
    for (; *pieces; pieces++) {
        const StackInstruction *pop = cg_pushes_find(search->context, search->calls->stack_pointer, false, *pieces);
        if (!pop || search->machine->instructions[pop->opcode].operand_count > (pop->value_operand != NO_OPERAND))
            return false;
        ARRAY_PUSH(search->arena, passage.opening, make_instruction(search, pop->opcode, *pieces));
    }
    if (!find_way_back(search, &passage))
        return false;
    add_passage(search, passage, PASSAGE_TO_PROLOGUE);
    return true;
}

static void add_with_holder(const PassageSearch *search, Passage passage) {
    for (uint32_t i = 0; i < search->spares.count; i++) {
        passage.holder = search->spares.items[i];
        RegisterHalves halves = cg_halves_of(search->machine, passage.holder);
        if (try_popping(search, passage, (PhysicalRegister[]){passage.holder, 0}) ||
            (halves.low && (try_popping(search, passage, (PhysicalRegister[]){halves.low, halves.high, 0}) ||
                            try_popping(search, passage, (PhysicalRegister[]){halves.high, halves.low, 0}))))
            return;
    }
}

// ---- All of them ----

static void add_for_call(const PassageSearch *search, Opcode opcode, PhysicalRegister link) {
    const CallTables *calls = search->calls;
    const Passage plain = {.entry = make_instruction(search, opcode, link), .link = link};
    Passage passage = plain;
    if ((!link && calls->return_address) || !find_way_back(search, &passage))
        return;
    if (link != calls->return_address) {
        add_passage(search, passage, PASSAGE_TO_MIDDLE);
        add_passage(search, passage, PASSAGE_TO_PROLOGUE);
    } else if (link) {
        add_with_shelter(search, passage);
        if (search->machine->instructions[passage.closing.items->opcode].properties & INSTRUCTION_RETURNS)
            add_with_frame(search, passage);
    } else if (calls->return_stack) {
        add_passage(search, passage, PASSAGE_TO_PROLOGUE);
    } else {
        // A processor whose instructions the description does not even measure may well check its returns.
        if (search->machine->plain_size)
            add_with_holder(search, plain);
        passage.depth = frame_entry_depth(search->machine);
        passage.takes_calls = passage.depth % calls->stack_alignment == 0;
    }
    passage.final_jump = search->final_jump;
    if (link == calls->return_address)
        add_passage(search, passage, PASSAGE_TO_MIDDLE);
}

static bool leaves_address(const Machine *machine, const Expression *value) {
    bool does = value->op == OP_NEXT_ADDRESS;
    for (uint32_t i = 0; !does && i < value->child_count; i++)
        does = leaves_address(machine, expression_child(machine, value, i));
    return does;
}

// The register that the call names for its return address, or 0.
static PhysicalRegister named_link(const PassageSearch *search, const InstructionInfo *call) {
    PhysicalRegister link = 0;
    for (const ExpressionId *id = call->effects; *id; id++) {
        const Expression *effect = expression_at(search->machine, *id);
        if (effect->op == OP_SET && leaves_address(search->machine, effect) &&
            expression_child(search->machine, effect, 0)->op == OP_REGISTER)
            link = (PhysicalRegister)expression_child(search->machine, effect, 0)->value;
    }
    return link;
}

static void add_for_each_link(const PassageSearch *search, Opcode opcode) {
    const InstructionInfo *info = &search->machine->instructions[opcode];
    if (!info->output_count) {
        add_for_call(search, opcode, named_link(search, info));
        return;
    }
    if (takes_register(search->machine, info->operands, search->calls->return_address))
        add_for_call(search, opcode, search->calls->return_address);
    for (uint32_t i = 0, chosen = 0; i < search->spares.count && chosen < MOST_CHOSEN_LINKS; i++) {
        if (takes_register(search->machine, info->operands, search->spares.items[i])) {
            add_for_call(search, opcode, search->spares.items[i]);
            chosen++;
        }
    }
}

static bool goes_to_routine(const PassageSearch *search, const InstructionInfo *info, Operator op) {
    const Symbol routine =
        symbol_located(search->machine, (Symbol){.kind = SYMBOL_FUNCTION, .defined = true, .local = true});
    return is_usable(search, info) && info->operand_count == info->output_count + 1 &&
           info->output_count <= (op == OP_CALL) && cg_suits_target(search->machine, info, op, &routine);
}

static bool is_listed(const RegisterCache *cache, const PhysicalRegister *list, PhysicalRegister physical) {
    for (; list && *list; list++)
        if (cg_register_overlaps(cache, *list, physical))
            return true;
    return false;
}

static bool passes_arguments(const PassageSearch *search, PhysicalRegister physical) {
    for (const PassingRule *rule = search->calls->conventions->arguments; rule->action != PASS_END; rule++)
        if (is_listed(cg_register_cache(search->context), rule->registers, physical))
            return true;
    return false;
}

// The widest choice that the allocator has for a code address or a link. Other registers tend to have uses of their
// own.
static const ClassInfo *find_general_class(const PassageSearch *search) {
    const RegisterTables *tables = search->machine->registers;
    ValueType type = search->calls->return_address ? tables->registers[search->calls->return_address].type
                                                   : TYPE_INTEGER(search->machine->code_address_bits);
    const ClassInfo *widest = tables->classes;
    for (const ClassInfo *next = widest + 1; next < tables->classes + tables->class_count; next++)
        if (next->order_count > widest->order_count && tables->registers[next->order[0]].type == type)
            widest = next;
    return widest;
}

static void find_spares(PassageSearch *search) {
    const RegisterCache *cache = cg_register_cache(search->context);
    const ClassInfo *general = find_general_class(search);
    for (uint32_t turn = 0; turn < 2; turn++) {
        for (uint32_t i = general->order_count; i-- > 0;) {
            PhysicalRegister physical = general->order[i];
            if (!is_listed(cache, search->calls->conventions->callee_saved, physical) &&
                physical != search->calls->return_address && passes_arguments(search, physical) == turn)
                ARRAY_PUSH(&search->context->function_arena, search->spares, physical);
        }
    }
}

const Passages *cg_passages_of(const Code *function) {
    Context *context = function->context;
    const Machine *machine = context->machine;
    if (context->caches.passages)
        return context->caches.passages;
    PassageSearch search = {context,          machine,
                            machine->calls,   &context->worker_arena,
                            function->symbol, .found = ARENA_NEW(&context->worker_arena, Passages, 1)};
    find_spares(&search);
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++) {
        const InstructionInfo *info = &machine->instructions[opcode];
        if (!goes_to_routine(&search, info, OP_TAILCALL))
            continue;
        add_passage(&search, (Passage){.entry = make_instruction(&search, opcode, 0)}, PASSAGE_TO_ENDING);
        if (info->operands->kind != OPERAND_LABEL && !search.final_jump && !machine->makes_no_tail_calls)
            search.final_jump = opcode;
    }
    for (Opcode opcode = OPCODE_FIRST_DESCRIBED; opcode < machine->instruction_count; opcode++)
        if (goes_to_routine(&search, &machine->instructions[opcode], OP_CALL))
            add_for_each_link(&search, opcode);
    return context->caches.passages = search.found;
}
