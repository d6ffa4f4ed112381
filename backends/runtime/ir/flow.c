// The shape of a function's control flow: predecessors, dominators, loops, and an order for the blocks. Every step is
// near-linear and none recurses, because generated C has functions with a hundred thousand blocks.
//
// The work is done on vertices, which are the reachable blocks numbered in depth-first preorder.
#include "ir/frequency.h"
#include "ir/function.h"

typedef uint32_t VertexId;

#define NO_VERTEX UINT32_MAX

// An edge that does not go back to a depth-first ancestor.
typedef struct {
    VertexId from, to;
    uint32_t next; // in whichever list holds it; 0 ends a list
} ForwardEdge;

typedef struct {
    BlockId block;
    VertexId parent, end; // its depth-first descendants are the vertices after it and before `end`, 0 while it is open
    uint32_t next_successor;

    VertexId semidominator, dominator;
    VertexId ancestor, best; // the compressed forest of Lengauer and Tarjan

    bool is_header;
    VertexId loop;      // the header of the innermost loop round it, other than its own
    VertexId outermost; // union-find: leads to the header of the largest loop found so far that holds it
    uint32_t enclosed;  // list of the edges whose ends have this vertex as their nearest common ancestor
    uint32_t incoming;  // list of the edges into it, or into the loop that it heads
    uint32_t first_edge, edge_count, waiting;
} Vertex;

typedef struct {
    CgArena *arena, *function_arena; // the first is for the work alone
    Function *function;
    Block *blocks;
    VertexId *vertex_of; // for each block
    Vertex *vertices;
    uint32_t vertex_count;
    ForwardEdge *edges; // those that leave one vertex are consecutive
    uint32_t edge_count;
    VertexId *stack;
} Flow;

static VertexId add_vertex(Flow *flow, BlockId block, VertexId parent) {
    VertexId id = flow->vertex_count++;
    uint32_t successors = flow->blocks[block].successor_count;
    flow->vertex_of[block] = id;
    flow->vertices[id] = (Vertex){.block = block,
                                  .parent = parent,
                                  .semidominator = id,
                                  .dominator = parent,
                                  .ancestor = parent,
                                  .best = id,
                                  .loop = NO_VERTEX,
                                  .outermost = id,
                                  .first_edge = flow->edge_count};
    flow->edge_count += successors;
    return id;
}

// Files the edge from the top of the depth-first stack to `to` under the nearest common ancestor of its ends. `to` is
// not on the stack, so that ancestor is the deepest vertex there that was numbered before `to`.
static void add_edge(Flow *flow, uint32_t depth, VertexId to) {
    uint32_t low = flow->stack[depth - 1] < to ? depth - 1 : 0;
    for (uint32_t high = depth; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        if (flow->stack[middle] < to)
            low = middle;
        else
            high = middle;
    }
    Vertex *common = &flow->vertices[flow->stack[low]];
    VertexId from = flow->stack[depth - 1];
    uint32_t edge = flow->vertices[from].first_edge + flow->vertices[from].edge_count++;
    flow->edges[edge] = (ForwardEdge){from, to, common->enclosed};
    common->enclosed = edge;
}

static void search(Flow *flow) {
    uint32_t depth = 0;
    flow->stack[depth++] = add_vertex(flow, 0, 0);
    while (depth) {
        VertexId id = flow->stack[depth - 1];
        Vertex *vertex = &flow->vertices[id];
        const Block *block = &flow->blocks[vertex->block];
        if (vertex->next_successor == block->successor_count) {
            vertex->end = flow->vertex_count;
            depth--;
            continue;
        }
        BlockId successor = function_successor(flow->function, block, vertex->next_successor++);
        VertexId to = flow->vertex_of[successor];
        if (to == NO_VERTEX) {
            to = add_vertex(flow, successor, id);
            add_edge(flow, depth, to);
            flow->stack[depth++] = to;
        } else if (flow->vertices[to].end) {
            add_edge(flow, depth, to);
        } else {
            flow->vertices[to].is_header = true;
        }
    }
}

static void find_predecessors(Flow *flow) {
    Function *function = flow->function;
    for (VertexId id = 0; id < flow->vertex_count; id++) {
        const Block *block = &flow->blocks[flow->vertices[id].block];
        for (uint32_t i = 0; i < block->successor_count; i++)
            flow->blocks[function_successor(function, block, i)].predecessor_count++;
    }
    ARRAY_RESERVE(flow->function_arena, function->block_lists, flow->edge_count);
    for (BlockId id = 0; id < function->blocks.count; id++) {
        Block *block = &flow->blocks[id];
        block->first_predecessor = function->block_lists.count;
        function->block_lists.count += block->predecessor_count;
        block->predecessor_count = 0;
    }
    for (BlockId id = 0; id < function->blocks.count; id++) {
        for (uint32_t i = 0; flow->vertex_of[id] != NO_VERTEX && i < flow->blocks[id].successor_count; i++) {
            Block *to = &flow->blocks[function_successor(function, &flow->blocks[id], i)];
            BlockId *list = &function->block_lists.items[to->first_predecessor];
            if (!to->predecessor_count || list[to->predecessor_count - 1] != id)
                list[to->predecessor_count++] = id;
        }
    }
}

// The least semidominator on the tree path up from `id`, among the vertices after `current`.
static VertexId least_semidominator(Flow *flow, VertexId id, VertexId current) {
    if (id <= current)
        return id;
    Vertex *vertices = flow->vertices;
    uint32_t depth = 0;
    for (VertexId at = id; vertices[at].ancestor > current; at = vertices[at].ancestor)
        flow->stack[depth++] = at;
    while (depth) {
        Vertex *vertex = &vertices[flow->stack[--depth]];
        const Vertex *above = &vertices[vertex->ancestor];
        if (vertices[above->best].semidominator < vertices[vertex->best].semidominator)
            vertex->best = above->best;
        vertex->ancestor = above->ancestor;
    }
    return vertices[vertices[id].best].semidominator;
}

// The Semi-NCA method. The walk up the dominator tree takes skew-binary jumps, or a long chain whose end branches to
// many blocks that the entry also reaches would make it quadratic.
static void find_dominators(Flow *flow) {
    Vertex *vertices = flow->vertices;
    for (VertexId id = flow->vertex_count - 1; id > 0; id--) {
        const Block *block = &flow->blocks[vertices[id].block];
        for (uint32_t i = 0; i < block->predecessor_count; i++) {
            VertexId from = flow->vertex_of[function_predecessor(flow->function, block, i)];
            VertexId least = least_semidominator(flow, from, id);
            if (least < vertices[id].semidominator)
                vertices[id].semidominator = least;
        }
    }
    VertexId *jumps = ARENA_NEW(flow->arena, VertexId, flow->vertex_count);
    uint32_t *depths = ARENA_NEW(flow->arena, uint32_t, flow->vertex_count);
    for (VertexId id = 1; id < flow->vertex_count; id++) {
        VertexId above = vertices[id].parent;
        while (above > vertices[id].semidominator)
            above = jumps[above] > vertices[id].semidominator ? jumps[above] : vertices[above].dominator;
        VertexId jump = jumps[above];
        jumps[id] = depths[above] - depths[jump] == depths[jump] - depths[jumps[jump]] ? jumps[jump] : above;
        depths[id] = depths[above] + 1;
        vertices[id].dominator = above;
        flow->blocks[vertices[id].block].dominator = vertices[above].block;
    }
}

// Gives each subtree of the dominator tree a range of numbers. A dominator is an earlier vertex.
static void number_dominated(Flow *flow) {
    const Vertex *vertices = flow->vertices;
    uint32_t *below = ARENA_NEW(flow->arena, uint32_t, flow->vertex_count);
    for (VertexId id = flow->vertex_count - 1; id > 0; id--)
        below[vertices[id].dominator] += below[id] + 1;
    flow->blocks[0].end_dominated = 1;
    for (VertexId id = 1; id < flow->vertex_count; id++) {
        Block *block = &flow->blocks[vertices[id].block];
        Block *above = &flow->blocks[block->dominator];
        block->first_dominated = above->end_dominated;
        block->end_dominated = block->first_dominated + 1;
        above->end_dominated += below[id] + 1;
    }
}

static VertexId outermost(Vertex *vertices, VertexId id) {
    while (vertices[id].outermost != id) {
        vertices[id].outermost = vertices[vertices[id].outermost].outermost;
        id = vertices[id].outermost;
    }
    return id;
}

// Puts `id`, or the inner loop that holds it, into the loop of `header`. Gives the new depth of the work stack.
static uint32_t absorb(Flow *flow, VertexId header, VertexId id, uint32_t depth) {
    id = outermost(flow->vertices, id);
    if (id != header) {
        flow->vertices[id].loop = flow->vertices[id].outermost = header;
        flow->stack[depth++] = id;
    }
    return depth;
}

static void collect_loop(Flow *flow, VertexId header) {
    const Block *block = &flow->blocks[flow->vertices[header].block];
    uint32_t depth = 0;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        VertexId from = flow->vertex_of[function_predecessor(flow->function, block, i)];
        if (from >= header && from < flow->vertices[header].end)
            depth = absorb(flow, header, from, depth);
    }
    while (depth) {
        for (uint32_t edge = flow->vertices[flow->stack[--depth]].incoming; edge; edge = flow->edges[edge].next)
            depth = absorb(flow, header, flow->edges[edge].from, depth);
    }
}

// Havlak's loops, inner ones first, with Ramalingam's remedy for side entries: an edge stays unknown until both its
// ends lie under the current vertex, and then counts as going to the header of the outermost loop that it enters.
static void find_loops(Flow *flow) {
    Vertex *vertices = flow->vertices;
    for (VertexId id = flow->vertex_count; id-- > 0;) {
        for (uint32_t index = vertices[id].enclosed; index;) {
            ForwardEdge *edge = &flow->edges[index];
            uint32_t next = edge->next;
            edge->to = outermost(vertices, edge->to);
            edge->next = vertices[edge->to].incoming;
            vertices[edge->to].incoming = index;
            vertices[edge->to].waiting++;
            index = next;
        }
        if (vertices[id].is_header)
            collect_loop(flow, id);
    }
    for (VertexId id = 0; id < flow->vertex_count; id++) {
        Block *block = &flow->blocks[vertices[id].block];
        if (vertices[id].loop != NO_VERTEX) {
            block->loop_header = vertices[vertices[id].loop].block;
            block->loop_depth = flow->blocks[block->loop_header].loop_depth;
        }
        if (vertices[id].is_header) {
            block->loop_header = vertices[id].block;
            block->loop_depth++;
        }
    }
}

typedef struct {
    uint64_t *keys;
    uint32_t count;
} Heap;

static void heap_push(Heap *heap, uint64_t key) {
    uint32_t at = heap->count++;
    for (; at && heap->keys[(at - 1) / 2] > key; at = (at - 1) / 2)
        heap->keys[at] = heap->keys[(at - 1) / 2];
    heap->keys[at] = key;
}

static uint64_t heap_pop(Heap *heap) {
    uint64_t least = heap->keys[0];
    uint64_t key = heap->keys[--heap->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->keys[child + 1] < heap->keys[child];
        if (key <= heap->keys[child])
            break;
        heap->keys[at] = heap->keys[child];
        at = child;
    }
    heap->keys[at] = key;
    return least;
}

// A topological sort. Of the blocks that are ready it takes those of the deepest open loop, and of these the first in
// the source, since whoever wrote the source usually had a good layout in mind.
static void order_blocks(Flow *flow) {
    Function *function = flow->function;
    function->order.count = 0;
    ARRAY_RESERVE(flow->function_arena, function->order, flow->vertex_count);
    Heap ready = {ARENA_NEW(flow->arena, uint64_t, flow->vertex_count), 0};
    heap_push(&ready, 0);
    while (ready.count) {
        BlockId block = (BlockId)heap_pop(&ready);
        flow->blocks[block].position = function->order.count;
        function->order.items[function->order.count++] = block;
        const Vertex *vertex = &flow->vertices[flow->vertex_of[block]];
        for (uint32_t i = 0; i < vertex->edge_count; i++) {
            Vertex *to = &flow->vertices[flow->edges[vertex->first_edge + i].to];
            if (--to->waiting)
                continue;
            uint32_t depth = flow->blocks[to->block].loop_depth - to->is_header;
            heap_push(&ready, (uint64_t)~depth << 32 | to->block);
        }
    }
}

void cg_flow_analyse(Context *context, Function *function) {
    CgArena *arena = &context->pass_arena;
    uint32_t count = function->blocks.count;
    Flow flow = {.arena = arena,
                 .function_arena = &context->function_arena,
                 .function = function,
                 .blocks = function->blocks.items,
                 .vertex_of = cg_arena_reserve(arena, count, sizeof(VertexId)),
                 .vertices = cg_arena_reserve(arena, count, sizeof(Vertex)),
                 .edge_count = 1,
                 .stack = cg_arena_reserve(arena, count, sizeof(VertexId))};
    size_t edges = 1;
    for (BlockId id = 0; id < count; id++) {
        Block *block = &flow.blocks[id];
        block->dominator = block->loop_header = block->position = NO_BLOCK;
        block->predecessor_count = block->loop_depth = block->first_dominated = block->end_dominated = 0;
        block->frequency = 0;
        flow.vertex_of[id] = NO_VERTEX;
        edges += block->successor_count;
    }
    flow.edges = cg_arena_reserve(arena, edges, sizeof(ForwardEdge));

    search(&flow);
    find_predecessors(&flow);
    find_dominators(&flow);
    number_dominated(&flow);
    find_loops(&flow);
    order_blocks(&flow);
    cg_frequency_estimate(context, function);
}
