// The allocator chooses each register once, and knows little of what the choice will cost: whether two copies can be
// one copy of a pair, or whether `ldx c; inx; stx c` can be `inc c`. Where half of all instructions are copies, that
// is worth a search.
//
// A step exchanges two colours, or two pairs of them, in a group of webs. The group takes in each neighbour that is in
// the way, so the code stays right, and perhaps the other ends of its copies. A step that makes the code dearer is
// usually taken back, and towards the end always: this is simulated annealing. Its random numbers are the same on every
// run.
//
// Without pairs there is less to win, and chance would give different registers to stretches of code that are alike,
// and so keep them from being shared. There a sweep takes only the steps that mend one instruction and make the code
// cheaper.
#include "late/recolour.h"

#include "late/extents.h"
#include "late/webs.h"
#include "machine/register_lists.h"
#include "mir/edit.h"

typedef int64_t Price;

enum {
    LARGEST_GROUP = 40,
    STEPS_PER_WEB = 120,
    LARGEST_SWEPT_GROUP = 8,
    SWEEPS = 2,
    LOYAL = 8,
    MOST_STEPS = 60000,
    PRICE_OF_COST = 256, // so that there is room below it for what only breaks ties
    PRICE_IMPOSSIBLE = 1 << 30,
};

typedef struct {
    WebId web;
    uint8_t colour; // that it had
} Recolouring;

typedef struct {
    SiteId site;
    Price price;
} SitePrice;

typedef struct {
    WebGraph graph;
    Web *webs;
    WebSite *sites;
    const InstructionInfo *infos, *timed_infos; // the second are priced by time, even in a function that is to be small
    WebList movable, copies;
    Price *weights, *time_weights; // by block
    Price *prices;                 // by site
    Price saving_prices[MOST_UNITS], ranks[MOST_UNITS];
    uint32_t tenants[MOST_UNITS];
    uint64_t random;
    uint32_t largest_group;
    bool has_short_forms; // and bytes count
    UnitSet *tried;       // by web: the colours that this sweep has tried for it

    // The step in hand.
    uint32_t step;
    uint32_t *web_steps, *site_steps; // the latest that touched each
    uint8_t exchanged[4];             // 0 with 1, and 2 with 3
    ARRAY(Recolouring) group;
    ARRAY(SitePrice) touched;
    Price change;
    bool meets_copy;
} Search;

static uint32_t random_below(Search *search, uint32_t limit) {
    search->random = search->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((search->random >> 32) * limit >> 32);
}

static CgArena *search_arena(const Search *search) {
    return &search->graph.flow.code->context->function_arena;
}

// ---- Prices ----

static uint8_t colour_at(const Search *search, const WebSite *site, uint32_t operand) {
    return search->webs[site->operands[operand][0]].colour;
}

static bool is_idle(const Search *search, const WebSite *site) {
    for (uint32_t i = 0; i < MOST_HOLDERS && site->holders[i]; i++)
        if (search->webs[site->holders[i]].colour == colour_at(search, site, 0))
            return true;
    return false;
}

// Of a site that can turn: 1 or 2, or 0 if its result is where neither input is.
static uint32_t overwritten_input(const Search *search, const WebSite *site) {
    uint8_t colour = colour_at(search, site, 0);
    return colour == colour_at(search, site, 1) ? 1 : colour == colour_at(search, site, 2) ? 2 : 0;
}

// 0 if the halves make no pair.
static PhysicalRegister register_at(const Search *search, const WebSite *site, uint32_t operand) {
    const ColourFacts *low = &search->graph.colours[colour_at(search, site, operand)];
    WebId high = site->operands[operand][1];
    return !high ? low->half : low->mate == search->webs[high].colour ? low->pair : 0;
}

static Opcode choose_stand_in(const Search *search, const WebSite *site) {
    const ClassInfo *classes = search->graph.flow.cache->tables->classes;
    const Opcode *opcode = &search->graph.stand_ins.lists.items[site->stand_ins];
    for (; *opcode; opcode++) {
        const OperandInfo *operands = search->infos[*opcode].operands;
        uint32_t i = 0;
        while (i < site->operand_count &&
               (!site->operands[i][0] ||
                bitset_has(classes[operands[i].register_class].members, register_at(search, site, i))))
            i++;
        if (i == site->operand_count)
            break;
    }
    return *opcode;
}

static Opcode shortest_form(const Search *search, const WebSite *site, Opcode opcode) {
    const Code *code = search->graph.flow.code;
    const CodeOperand *own = code_operands(code, code_at(code, site->instruction));
    CodeOperand operands[MOST_SITE_OPERANDS];
    for (uint32_t i = 0; i < site->operand_count; i++)
        operands[i] = site->operands[i][0] ? code_physical(register_at(search, site, i), 0) : own[i];
    return cg_short_forms_choose(code, opcode, operands);
}

static Price price_of_opcode(const Search *search, const WebSite *site, Opcode opcode) {
    Opcode final = search->has_short_forms && site->operand_count ? shortest_form(search, site, opcode) : opcode;
    return search->infos[final].cost * search->weights[site->block] +
           search->timed_infos[opcode].cost * search->time_weights[site->block];
}

static bool has_fellow(const Search *search, const WebSite *site) {
    const ColourFacts *to = &search->graph.colours[colour_at(search, site, 0)];
    const ColourFacts *from = &search->graph.colours[colour_at(search, site, 1)];
    for (uint32_t i = 0; !to->pair == !from->pair && i < site->fellows.count; i++) {
        const WebSite *fellow = &search->sites[site->fellows.items[i]];
        if (colour_at(search, fellow, 0) == to->mate && colour_at(search, fellow, 1) == from->mate &&
            !is_idle(search, fellow))
            return true;
    }
    return false;
}

static Price price_of_site(const Search *search, const WebSite *site) {
    if (site->is_access || is_idle(search, site))
        return 0;
    Opcode opcode = choose_stand_in(search, site);
    if (!opcode || (site->can_turn && !overwritten_input(search, site)))
        return (Price)PRICE_IMPOSSIBLE * PRICE_OF_COST;
    return site->fellows.count && has_fellow(search, site) ? price_of_opcode(search, site, search->graph.pair_copy) / 2
                                                           : price_of_opcode(search, site, opcode);
}

// Gives what that adds to the price, apart from the sites.
static Price paint(Search *search, WebId id, uint8_t colour) {
    uint8_t old = search->webs[id].colour;
    search->webs[id].colour = colour;
    Price freed = --search->tenants[old] ? 0 : search->saving_prices[old];
    return (search->tenants[colour]++ ? 0 : search->saving_prices[colour]) - freed + search->ranks[colour] -
           search->ranks[old];
}

// ---- A step ----

static uint8_t exchange(const Search *search, uint8_t colour) {
    for (uint32_t i = 0; i < COUNT_OF(search->exchanged); i++)
        if (search->exchanged[i] == colour)
            return search->exchanged[i ^ 1];
    return NO_COLOUR;
}

// Gives whether the web is in the group now.
static bool take_in(Search *search, WebId id) {
    const Web *web = &search->webs[id];
    if (search->web_steps[id] == search->step)
        return true;
    uint8_t colour = exchange(search, web->colour);
    if (colour == NO_COLOUR || !bitset_has(web->allowed.words, colour) || search->group.count == search->largest_group)
        return false;
    search->web_steps[id] = search->step;
    ARRAY_PUSH(search_arena(search), search->group, (Recolouring){id, web->colour});
    return true;
}

// The ends of idle copies come along with a chance of `loyalty` in 8, and so do the halves that are copied with the
// web.
static bool take_in_relatives(Search *search, WebId id, const WebSite *site, uint32_t loyalty) {
    for (uint32_t i = 0; i < site->operand_count; i++)
        if (site->operands[i][1] && (site->operands[i][0] == id || site->operands[i][1] == id) &&
            !take_in(search, site->operands[i][site->operands[i][0] == id]))
            return false;
    uint32_t tied = site->can_turn ? overwritten_input(search, site) : 0;
    if (tied && site->operands[0][0] == id &&
        exchange(search, colour_at(search, site, 0)) != colour_at(search, site, 3 - tied))
        take_in(search, site->operands[tied][0]);
    else if (tied && site->operands[tied][0] == id)
        take_in(search, site->operands[0][0]);
    search->meets_copy |= site->holders[0] != 0;
    if (!site->holders[0] || random_below(search, 8) >= loyalty)
        return true;
    uint8_t colour = search->webs[id].colour;
    for (uint32_t i = 0; i < MOST_HOLDERS && site->holders[i] && colour_at(search, site, 0) == colour; i++)
        if (search->webs[site->holders[i]].colour == colour)
            take_in(search, site->holders[i] == id ? site->operands[0][0] : site->holders[i]);
    uint32_t end = site->operands[0][0] != id;
    for (uint32_t i = 0; i < site->fellows.count && colour_at(search, site, 0) != colour_at(search, site, 1); i++) {
        const WebSite *fellow = &search->sites[site->fellows.items[i]];
        if (colour_at(search, fellow, 0) == search->graph.colours[colour_at(search, site, 0)].mate &&
            colour_at(search, fellow, 1) == search->graph.colours[colour_at(search, site, 1)].mate)
            take_in(search, fellow->operands[end][0]);
    }
    return true;
}

static bool gather_group(Search *search, WebId seed, uint8_t colour, uint32_t loyalty) {
    const ColourFacts *from = &search->graph.colours[search->webs[seed].colour], *to = &search->graph.colours[colour];
    bool moves_pairs = from->mate != NO_COLOUR && to->mate != NO_COLOUR && !from->pair == !to->pair;
    search->exchanged[0] = search->webs[seed].colour;
    search->exchanged[1] = colour;
    search->exchanged[2] = moves_pairs ? from->mate : NO_COLOUR;
    search->exchanged[3] = moves_pairs ? to->mate : NO_COLOUR;
    if (colour == search->webs[seed].colour || !take_in(search, seed))
        return false;
    for (uint32_t next = 0; next < search->group.count; next++) {
        WebId id = search->group.items[next].web;
        const Web *web = &search->webs[id];
        uint8_t wanted = exchange(search, web->colour);
        for (uint32_t i = 0; i < web->neighbours.count; i++)
            if (search->webs[web->neighbours.items[i]].colour == wanted && !take_in(search, web->neighbours.items[i]))
                return false;
        for (uint32_t i = 0; i < web->sites.count; i++)
            if (!take_in_relatives(search, id, &search->sites[web->sites.items[i]], loyalty))
                return false;
    }
    return true;
}

static void reprice(Search *search, SiteId id) {
    if (search->site_steps[id] != search->step)
        ARRAY_PUSH(search_arena(search), search->touched, (SitePrice){id, search->prices[id]});
    search->site_steps[id] = search->step;
    Price price = price_of_site(search, &search->sites[id]);
    search->change += price - search->prices[id];
    search->prices[id] = price;
}

static void reprice_sites(Search *search, const Web *web) {
    for (uint32_t i = 0; i < web->sites.count; i++) {
        const WebSite *site = &search->sites[web->sites.items[i]];
        Price old = search->prices[web->sites.items[i]];
        reprice(search, web->sites.items[i]);
        for (uint32_t k = 0; k < site->fellows.count && (old || search->prices[web->sites.items[i]]); k++)
            if (search->prices[site->fellows.items[k]])
                reprice(search, site->fellows.items[k]);
    }
}

// A web that only carries a value from one copy to the next must follow what becomes of their other ends.
static void mend_carrier(Search *search, WebId id) {
    Web *web = &search->webs[id];
    if (web->sites.count > 3)
        return;
    UnitSet free = web->allowed;
    for (uint32_t i = 0; i < web->neighbours.count; i++)
        bitset_remove(free.words, search->webs[web->neighbours.items[i]].colour);
    uint8_t old = web->colour, best = old;
    Price least = INT64_MAX;
    FOR_EACH_UNIT(colour, free) {
        Price price = search->ranks[colour];
        web->colour = (uint8_t)colour;
        for (uint32_t i = 0; i < web->sites.count && price < least; i++)
            price += price_of_site(search, &search->sites[web->sites.items[i]]);
        best = price < least ? (uint8_t)colour : best;
        least = price < least ? price : least;
    }
    web->colour = old;
    if (best == old)
        return;
    ARRAY_PUSH(search_arena(search), search->group, (Recolouring){id, old});
    search->change += paint(search, id, best);
    reprice_sites(search, web);
}

static void apply_step(Search *search) {
    for (uint32_t i = 0; i < search->group.count; i++)
        search->change += paint(search, search->group.items[i].web, exchange(search, search->group.items[i].colour));
    for (uint32_t i = 0; i < search->group.count; i++)
        reprice_sites(search, &search->webs[search->group.items[i].web]);
    for (uint32_t i = 0, count = search->touched.count; i < count; i++) {
        SiteId id = search->touched.items[i].site;
        const WebSite *site = &search->sites[id];
        if (site->is_copy && search->prices[id] >= PRICE_IMPOSSIBLE * (Price)PRICE_OF_COST)
            mend_carrier(search, site->operands[search->web_steps[site->operands[0][0]] == search->step][0]);
    }
}

static void take_step_back(Search *search) {
    for (uint32_t i = search->group.count; i-- > 0;)
        paint(search, search->group.items[i].web, search->group.items[i].colour);
    for (uint32_t i = 0; i < search->touched.count; i++)
        search->prices[search->touched.items[i].site] = search->touched.items[i].price;
    search->change = 0;
}

static uint8_t any_allowed(Search *search, const Web *web) {
    uint32_t colour = units_next(web->allowed, random_below(search, search->graph.flow.cache->tables->unit_count));
    return (uint8_t)(colour < MOST_UNITS ? colour : units_next(web->allowed, 0));
}

static uint32_t any_loyalty(Search *search) {
    static const uint8_t loyalties[] = {0, 6, 7, LOYAL, LOYAL};
    return loyalties[random_below(search, COUNT_OF(loyalties))];
}

// Half of the steps aim at one copy: to make it idle, or one with a fellow.
static bool propose_step(Search *search) {
    if (!search->copies.count || random_below(search, 2)) {
        WebId id = search->movable.items[random_below(search, search->movable.count)];
        uint8_t colour = any_allowed(search, &search->webs[id]);
        return gather_group(search, id, colour, any_loyalty(search));
    }
    const WebSite *site = &search->sites[search->copies.items[random_below(search, search->copies.count)]];
    for (uint32_t tries = 0; tries < 4 && is_idle(search, site); tries++)
        site = &search->sites[search->copies.items[random_below(search, search->copies.count)]];
    uint32_t end = random_below(search, 2);
    WebId holder = site->holders[random_below(search, MOST_HOLDERS)];
    WebId ends[] = {site->operands[0][0], holder ? holder : site->holders[0]};
    uint8_t colour = search->webs[ends[!end]].colour;
    if (site->fellows.count && !random_below(search, 3)) {
        const WebSite *fellow = &search->sites[site->fellows.items[random_below(search, site->fellows.count)]];
        colour = search->graph.colours[colour_at(search, fellow, end)].mate;
    } else if (!random_below(search, 3)) { // past a carrier
        const WebList *sites = &search->webs[ends[!end]].sites;
        const WebSite *next = &search->sites[sites->items[random_below(search, sites->count)]];
        WebId far = next->operands[end ? 0 : next->operand_count - 1][0];
        colour = far ? search->webs[far].colour : colour;
    }
    return colour != NO_COLOUR && gather_group(search, ends[end], colour, any_loyalty(search));
}

static void start_step(Search *search) {
    search->step++;
    search->group.count = search->touched.count = 0;
    search->change = 0;
}

// Gives the change in price.
static Price try_step(Search *search, Price temperature) {
    start_step(search);
    if (!propose_step(search))
        return 0;
    apply_step(search);
    // Each further `temperature` halves the chance.
    if (search->change > temperature * (32 - bits_length(random_below(search, UINT32_MAX))))
        take_step_back(search);
    return search->change;
}

static void anneal(Search *search) {
    const Code *code = search->graph.flow.code;
    uint32_t web_count = search->graph.webs.count;
    uint64_t wanted =
        (uint64_t)search->movable.count * (code->context->machine->minimises_size ? STEPS_PER_WEB : STEPS_PER_WEB / 4);
    uint32_t steps = wanted < MOST_STEPS ? (uint32_t)wanted : MOST_STEPS;
    uint8_t *first_colours = ARENA_NEW(search_arena(search), uint8_t, web_count);
    for (WebId id = 0; id < web_count; id++)
        first_colours[id] = search->webs[id].colour;
    Price hottest = PLAIN_COST * search->weights[code->order.items[0]] / 4;
    // A search that is cut short has no time to win back what it gives away.
    hottest = wanted ? hottest * steps / (Price)wanted : 0;
    Price change = 0;
    for (uint32_t left = steps; left > 0; left--)
        change += try_step(search, left < steps / 4 ? 0 : hottest * (left - steps / 4) / (steps - steps / 4));
    for (WebId id = 0; change >= 0 && id < web_count; id++)
        search->webs[id].colour = first_colours[id];
}

// ---- Sweeping ----

// Gives whether the step has made the code cheaper.
static bool try_colour(Search *search, WebId id, uint8_t colour) {
    if (!bitset_has(search->webs[id].allowed.words, colour) || bitset_has(search->tried[id].words, colour))
        return false;
    bitset_add(search->tried[id].words, colour);
    search->meets_copy = false;
    for (uint32_t loyalty = 0; loyalty <= (search->meets_copy ? LOYAL : 0); loyalty += LOYAL) {
        start_step(search);
        if (!gather_group(search, id, colour, loyalty))
            return false;
        apply_step(search);
        if (search->change < 0)
            return true;
        take_step_back(search);
    }
    return false;
}

static bool try_uniting(Search *search, WebId first, WebId second) {
    return first && second &&
           (try_colour(search, first, search->webs[second].colour) ||
            try_colour(search, second, search->webs[first].colour));
}

// A short form wants two operands in one register, or one in a small class.
static void try_form(Search *search, const WebSite *site, const ShortForm *form) {
    const OperandInfo *wanted = search->infos[form->opcode].operands;
    for (uint32_t i = 0; i < site->operand_count; i++) {
        uint8_t place = form->operands[i].place;
        if (!site->operands[i][0] || place == NO_OPERAND)
            continue;
        if (i && wanted[place].tied_to != NO_OPERAND)
            try_uniting(search, site->operands[0][0], site->operands[i][0]);
        const ClassInfo *class = &search->graph.flow.cache->tables->classes[wanted[place].register_class];
        for (uint32_t k = 0; k < class->order_count && !bitset_has(class->members, register_at(search, site, i)); k++)
            try_colour(search, site->operands[i][0], colour_of(&search->graph, class->order[k]));
    }
}

static void mend_site(Search *search, const WebSite *site) {
    const Code *code = search->graph.flow.code;
    const CodeInstruction *instruction = code_at(code, site->instruction);
    for (uint32_t i = 0; i < MOST_HOLDERS && site->holders[i] && !is_idle(search, site); i++)
        try_uniting(search, site->operands[0][0], site->holders[i]);
    const ShortForm *form = search->has_short_forms && site->operand_count
                                ? machine_short_forms(code->context->machine, instruction->opcode)
                                : NULL;
    for (; form && form->opcode && shortest_form(search, site, instruction->opcode) == instruction->opcode; form++)
        if (cg_short_forms_may_suit(code, instruction, form))
            try_form(search, site, form);
}

// A web that has a saved register to itself may do with another.
static void try_vacating(Search *search, WebId id) {
    const Web *web = &search->webs[id];
    if (!search->saving_prices[web->colour])
        return;
    FOR_EACH_UNIT(colour, web->allowed)
    if (search->tenants[web->colour] <= 2 && (search->tenants[colour] || !search->saving_prices[colour] ||
                                              search->saving_prices[colour] < search->saving_prices[web->colour]))
        try_colour(search, id, (uint8_t)colour);
}

static void sweep(Search *search) {
    for (uint32_t round = 0; round < SWEEPS; round++) {
        search->tried = ARENA_NEW(search_arena(search), UnitSet, search->graph.webs.count);
        for (SiteId id = 0; id < search->graph.sites.count; id++)
            mend_site(search, &search->sites[id]);
        for (uint32_t i = 0; i < search->movable.count; i++)
            try_vacating(search, search->movable.items[i]);
    }
}

// ---- Before and after ----

// In a function that is to be small, time only breaks ties.
static void weigh_blocks(Search *search) {
    const Code *code = search->graph.flow.code;
    search->weights = ARENA_NEW(search_arena(search), Price, code->blocks.count);
    search->time_weights = ARENA_NEW(search_arena(search), Price, code->blocks.count);
    float entry = code_block(code, code->order.items[0])->frequency;
    FOR_EACH_BLOCK (block, code) {
        float frequency = entry > 0 ? code_block(code, block)->frequency / entry : 1;
        if (code->context->machine->minimises_size) {
            search->weights[block] = PRICE_OF_COST;
            search->time_weights[block] = (Price)((frequency < 32 ? frequency : 32) * (float)PRICE_OF_COST / 64);
        } else {
            search->weights[block] =
                (Price)((frequency < 4096 ? frequency : 4096) * (float)PRICE_OF_COST) + PRICE_OF_COST / 16;
        }
    }
}

// A store and a load, unless bytes count and they are short, or a list takes the register, or it must be copied to one.
static Price cost_of_saving(const Search *search, PhysicalRegister physical) {
    const Machine *machine = search->graph.flow.code->context->machine;
    if (!machine->minimises_size || !cg_list_that_pushes(machine, machine->calls->return_address))
        return search->has_short_forms ? PLAIN_COST : 2 * PLAIN_COST;
    return cg_list_that_pushes(machine, physical) ? PLAIN_COST / 4 : 3 * PLAIN_COST;
}

// Of colours that cost the same, the description's favourites are best: code that is alike can then be shared.
static void price_colours(Search *search) {
    const CodeFlow *flow = &search->graph.flow;
    const Subclass *carriers = &flow->cache->subclasses.items[flow->cache->carriers];
    for (uint32_t i = 0, rank = 0; i < carriers->count; i++) {
        uint8_t colours[2];
        if (webs_split_register(&search->graph, carriers->order[i], colours) != 1)
            continue;
        search->ranks[colours[0]] = rank++ / 2;
        if (bitset_has(flow->preserved.words, colours[0]))
            search->saving_prices[colours[0]] =
                search->weights[flow->code->order.items[0]] * cost_of_saving(search, carriers->order[i]);
    }
}

static void start_search(Search *search) {
    const WebGraph *graph = &search->graph;
    CgArena *arena = search_arena(search);
    search->webs = graph->webs.items;
    search->sites = graph->sites.items;
    search->web_steps = ARENA_NEW(arena, uint32_t, graph->webs.count);
    search->site_steps = ARENA_NEW(arena, uint32_t, graph->sites.count);
    search->prices = ARENA_NEW(arena, Price, graph->sites.count);
    weigh_blocks(search);
    price_colours(search);
    for (WebId id = 1 + graph->flow.cache->tables->unit_count; id < graph->webs.count; id++) {
        search->tenants[search->webs[id].colour]++;
        if (units_meet(search->webs[id].allowed, search->webs[id].allowed))
            ARRAY_PUSH(arena, search->movable, id);
    }
    for (SiteId id = 0; id < graph->sites.count; id++) {
        search->prices[id] = price_of_site(search, &search->sites[id]);
        if (search->sites[id].holders[0])
            ARRAY_PUSH(arena, search->copies, id);
    }
}

static void rewrite_site(const Search *search, const WebSite *site) {
    Code *code = search->graph.flow.code;
    CodeInstruction *instruction = code_at(code, site->instruction);
    if (is_idle(search, site)) {
        cg_code_remove(code, site->block, site->instruction);
        return;
    }
    bool turns = site->can_turn && overwritten_input(search, site) == 2;
    if (!site->is_access)
        instruction->opcode = choose_stand_in(search, site);
    for (uint32_t i = 0; i < site->operand_count; i++)
        if (site->operands[i][0])
            code_operands(code, instruction)[i].id = register_at(search, site, turns && i ? 3 - i : i);
    if (turns) { // their marks go with them
        CodeOperand *inputs = code_operands(code, instruction) + 1;
        int64_t first = inputs[0].value;
        inputs[0].value = inputs[1].value;
        inputs[1].value = first;
    }
}

void cg_recolour_function(Code *code) {
    const Machine *machine = code->context->machine;
    // With no pairs the search wins a few bytes in a hundred and little time, and it doubles the time to compile.
    bool pays =
        machine->registers->pair_type || (machine->minimises_size && !cg_register_cache(code->context)->fragile_flags);
    if (!pays || !cg_flow_suits(code))
        return;
    Search search = {.graph.flow = cg_flow_new(code),
                     .infos = code->descriptors,
                     .largest_group = machine->registers->pair_type ? LARGEST_GROUP : LARGEST_SWEPT_GROUP,
                     .has_short_forms = machine->minimises_size && context_has_short_forms(code->context),
                     .timed_infos = machine_as_described(machine)->instructions};
    search.graph.stand_ins.flow = &search.graph.flow;
    cg_webs_loosen(&search.graph);
    cg_webs_find(&search.graph);
    start_search(&search);
    (machine->registers->pair_type ? anneal : sweep)(&search);
    for (SiteId id = 0; id < search.graph.sites.count; id++)
        rewrite_site(&search, &search.sites[id]);
}
