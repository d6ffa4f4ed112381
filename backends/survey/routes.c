#include "backends/survey/routes.h"

#include "machine/moves.h"
#include "machine/subclasses.h"

#include <string.h>

typedef struct {
    Context context;
    RouteVisitor *visit;
    void *visitor;
} RouteWalk;

// Either register may be 0, for the stack.
static Opcode direct_move(RegisterCache *cache, PhysicalRegister to, PhysicalRegister from, uint32_t bits) {
    MoveRequest request = {.kind = !to     ? MOVE_STORE
                                   : !from ? MOVE_LOAD
                                           : MOVE_COPY,
                           .to = to,
                           .from = from,
                           .bits = bits};
    request.room = to && from ? 0 : (uint32_t)cg_move_slot_for(cache, to | from, bits).size * 8;
    const Move *move = cg_move_choose(cache, request).move;
    return move ? move->opcode : OPCODE_NONE;
}

static bool find_steps(RegisterCache *cache, PhysicalRegister to, PhysicalRegister from, uint32_t bits, Opcode *steps) {
    steps[0] = direct_move(cache, to, from, bits);
    steps[1] = OPCODE_NONE;
    const Subclass *carriers = &cache->subclasses.items[cache->carriers];
    for (uint32_t i = 0; i < carriers->count && !steps[0]; i++) {
        steps[1] = direct_move(cache, to, carriers->order[i], bits);
        steps[0] = steps[1] ? direct_move(cache, carriers->order[i], from, bits) : OPCODE_NONE;
    }
    steps[1] = steps[0] ? steps[1] : OPCODE_NONE;
    return steps[0] != OPCODE_NONE;
}

// A tuple moves lane by lane.
static PhysicalRegister moved_part(RegisterCache *cache, const TypeFacts *type, PhysicalRegister whole) {
    PhysicalRegister lane = type->lanes ? register_part(cache, whole, type->lanes[0]) : 0;
    return lane ? lane : whole;
}

// The steps are those of the first member that needs two, or else of the first.
static void visit_stack_route(RouteWalk *walk, Route route) {
    RegisterCache *cache = cg_register_cache(&walk->context);
    const TypeFacts *type = cg_subclasses_of_type(cache, route.type);
    const ClassInfo *class = &cache->tables->classes[route.from | route.to];
    for (uint32_t i = class->order_count; i-- > 0 && !route.stranded;) {
        PhysicalRegister part = moved_part(cache, type, class->order[i]);
        Opcode steps[2];
        if (!find_steps(cache, route.to ? part : 0, route.from ? part : 0, type->bits, steps))
            route.stranded = class->order[i];
        if (route.stranded || steps[1] || !route.steps[1])
            memcpy(route.steps, steps, sizeof steps);
    }
    walk->visit(walk->visitor, &route);
}

static void visit_copy_route(RouteWalk *walk, Route route) {
    RegisterCache *cache = cg_register_cache(&walk->context);
    const TypeFacts *type = cg_subclasses_of_type(cache, route.type);
    const ClassInfo *from = &cache->tables->classes[route.from], *to = &cache->tables->classes[route.to];
    PhysicalRegister target = to->order[to->order_count > 1 && to->order[0] == from->order[0]];
    if (target == from->order[0])
        return;
    find_steps(cache, moved_part(cache, type, target), moved_part(cache, type, from->order[0]), type->bits,
               route.steps);
    walk->visit(walk->visitor, &route);
}

static bool is_in_use(const Context *context, const Nonterminal *bank) {
    const Machine *machine = context->machine;
    if (bank->kind != NONTERMINAL_BANK || !machine->registers->classes[bank->register_class].order_count)
        return false;
    for (uint32_t i = 0; i < machine->instruction_count; i++) {
        const InstructionInfo *info = &machine->instructions[i];
        for (uint32_t k = 0; k < info->operand_count && context_has_features(context, info->features); k++)
            if (info->operands[k].register_class == bank->register_class && info->operands[k].type == bank->type)
                return true;
    }
    return false;
}

static void visit_type(RouteWalk *walk, const TypeInfo *type) {
    ClassId classes[MAXIMUM_SLOTS];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < type->nonterminal_count; slot++) {
        const Nonterminal *bank = &walk->context.machine->nonterminals[type->first_nonterminal + slot];
        if (is_in_use(&walk->context, bank))
            classes[count++] = bank->register_class;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < count; k++)
            visit_copy_route(walk, (Route){.type = type->type, .from = classes[i], .to = classes[k]});
        visit_stack_route(walk, (Route){.type = type->type, .from = classes[i]});
        visit_stack_route(walk, (Route){.type = type->type, .to = classes[i]});
    }
}

static bool visit_types(RouteWalk *walk) {
    if (setjmp(walk->context.failure.exit))
        return false;
    for (uint32_t i = 0; i < walk->context.machine->type_count; i++)
        visit_type(walk, &walk->context.machine->types[i]);
    return true;
}

bool routes_visit(const Machine *machine, FeatureSet features, RouteVisitor *visit, void *visitor) {
    RouteWalk walk = {.context = {.machine = machine, .features = features}, .visit = visit, .visitor = visitor};
    Context *context = &walk.context;
    context->worker_arena.failure = context->function_arena.failure = &context->failure;
    bool done = visit_types(&walk);
    cg_arena_release(&context->worker_arena);
    cg_arena_release(&context->function_arena);
    return done;
}
