// `a[i]` may take a shift and an addition in each round, where a pointer would take one step, or none if the access can
// advance it. Accesses a constant apart form a stream, and share a pointer. The streams of one counter change together,
// since the counter itself is saved only if they all do.
#include "loops/editor.h"

#include "support/bits.h"

enum { MOST_STREAMS = 12, MOST_ACCESSES = 64, WIDEST_STREAM = 256 };

// The pointers must leave most registers to the loop's other values.
enum { REGISTERS_PER_STREAM = 3 };

// In instructions for each round. Less would not make up for the work before the loop.
static const float LEAST_GAIN = 0.75F;

typedef struct {
    Line line;       // with the least offset among its accesses
    float frequency; // of its hottest access, for each round
    NodeId last_access;
    bool has_offsets, is_always_used;
    LoopCounter pointer;
} Stream;

typedef struct {
    NodeId node;
    uint32_t stream;
    uint64_t offset;
} StreamAccess;

typedef struct {
    const SimpleLoop *loop;
    LoopEditor *editor;
    Stream streams[MOST_STREAMS];
    StreamAccess accesses[MOST_ACCESSES];
    uint32_t stream_count, access_count;
} Strides;

static NodeId *address_of(const LoopEditor *editor, NodeId access) {
    return &editor_operands(editor, access)[editor_node(editor, access)->op == OP_STORE];
}

static int64_t distance_between(const LoopEditor *editor, uint64_t from, uint64_t to) {
    return bits_sign_extend(to - from, editor->pointer);
}

// NULL if there is no room for a new one.
static Stream *stream_for(Strides *strides, const Line *line) {
    for (Stream *stream = strides->streams; stream < strides->streams + strides->stream_count; stream++) {
        int64_t distance = distance_between(strides->editor, stream->line.offset, line->offset);
        if (distance > -WIDEST_STREAM && distance < WIDEST_STREAM &&
            cg_lines_are_parallel(strides->editor, &stream->line, line)) {
            stream->has_offsets |= distance != 0;
            stream->line.offset = distance < 0 ? line->offset : stream->line.offset;
            return stream;
        }
    }
    if (strides->stream_count == MOST_STREAMS)
        return NULL;
    strides->streams[strides->stream_count] = (Stream){.line = *line};
    return &strides->streams[strides->stream_count++];
}

static void find_streams(Strides *strides, const Block *block) {
    const SimpleLoop *loop = strides->loop;
    const LoopEditor *editor = strides->editor;
    float frequency = block->frequency / editor_block(editor, loop->header)->frequency;
    for (NodeId id = block->first_node; id < block->end_node && strides->access_count < MOST_ACCESSES; id++) {
        const Node *node = editor_node(editor, id);
        Line line;
        if ((node->op != OP_LOAD && node->op != OP_STORE) || node->detail ||
            !cg_lines_find(loop, *address_of(editor, id), &line))
            continue;
        Stream *stream = stream_for(strides, &line);
        if (!stream)
            continue;
        stream->frequency = frequency > stream->frequency ? frequency : stream->frequency;
        stream->last_access = id;
        stream->is_always_used |= flow_dominates(block, editor_block(editor, loop->latch));
        strides->accesses[strides->access_count++] =
            (StreamAccess){id, (uint32_t)(stream - strides->streams), line.offset};
    }
}

// ---- Costs, in instructions ----

// Its counter is a pointer already.
static bool is_direct(const Line *line) {
    return line->scale == 1 && !line->term_count && !line->factor && !line->extension;
}

static bool is_reducible(const Stream *stream, const LoopCounter *counter) {
    return stream->line.counter == counter->phi && !is_direct(&stream->line);
}

// The shifts of an index that the stream's accesses can add for themselves.
static uint32_t free_shifts(const LoopEditor *editor, const Stream *stream) {
    const Indexing *indexing = editor->indexing;
    const Line *line = &stream->line;
    bool has_symbol = line->term_count == 1 && editor_node(editor, line->terms[0].node)->op == OP_SYMBOL;
    return indexing->from_register_offset | (stream->has_offsets || line->offset ? 0U : indexing->from_register) |
           (has_symbol ? indexing->from_symbol : 0U);
}

static float scaling_cost(const LoopEditor *editor, const Stream *stream) {
    uint64_t scale = stream->line.scale & bits_mask(editor->pointer);
    if (stream->line.factor || !bits_is_power_of_two(scale))
        return 2;
    return scale > 1 && !(free_shifts(editor, stream) & scale) ? 1 : 0;
}

// Streams of one scale share that work.
static float indexed_cost(const Strides *strides, const Stream *stream) {
    const Line *line = &stream->line;
    float scaling = scaling_cost(strides->editor, stream) + (line->extension ? 1.0F : 0);
    for (const Stream *other = strides->streams; other < stream; other++)
        if (other->line.counter == line->counter && other->line.scale == line->scale &&
            other->line.factor == line->factor && scaling_cost(strides->editor, other) > 0)
            scaling = 0;
    uint32_t sums = line->sum_count - (line->sum_count && free_shifts(strides->editor, stream));
    return stream->frequency * (scaling + (float)sums);
}

static float stepping_cost(const Strides *strides, const Stream *stream, const LoopCounter *counter) {
    const LoopEditor *editor = strides->editor;
    uint64_t step = stream->line.scale * (uint64_t)counter->step;
    uint64_t steps = editor_node(editor, stream->last_access)->op == OP_STORE ? editor->indexing->store_steps
                                                                              : editor->indexing->load_steps;
    bool is_free = !stream->has_offsets && !stream->line.factor && step < 64 && steps >> step & 1 &&
                   editor->nodes.items[stream->last_access].block == strides->loop->latch;
    return is_free ? 0 : 1;
}

// The old addresses have been released, so one that still has a user is computed either way.
static float gain_of(const Strides *strides, const LoopCounter *counter) {
    const LoopEditor *editor = strides->editor;
    float gain = cg_tests_is_sole_use(strides->loop, counter) ? 1 : 0;
    uint32_t count = 0;
    for (const Stream *stream = strides->streams; stream < strides->streams + strides->stream_count; stream++) {
        if (!is_reducible(stream, counter))
            continue;
        count++;
        if (!editor->nodes.items[*address_of(editor, stream->last_access)].use_count)
            gain += indexed_cost(strides, stream);
        gain -= stepping_cost(strides, stream, counter);
    }
    return count && count * REGISTERS_PER_STREAM <= editor->indexing->register_count ? gain : 0;
}

// ---- Changes ----

static void visit_addresses(Strides *strides, const LoopCounter *counter, void (*visit)(LoopEditor *, NodeId)) {
    for (const StreamAccess *access = strides->accesses; access < strides->accesses + strides->access_count; access++)
        if (is_reducible(&strides->streams[access->stream], counter))
            visit(strides->editor, *address_of(strides->editor, access->node));
}

static void use_pointers(Strides *strides, const LoopCounter *counter) {
    LoopEditor *editor = strides->editor;
    for (const StreamAccess *access = strides->accesses; access < strides->accesses + strides->access_count; access++) {
        Stream *stream = &strides->streams[access->stream];
        if (!is_reducible(stream, counter))
            continue;
        if (!stream->pointer.phi)
            stream->pointer = cg_lines_follow(strides->loop, &stream->line, counter);
        NodeId offset = cg_editor_constant(editor, editor->pointer, access->offset - stream->line.offset);
        NodeId address = cg_editor_add(editor, access->node, OP_ADD, editor->pointer, stream->pointer.phi, offset);
        *address_of(editor, access->node) = address;
    }
}

// A pointer that is not the counter, and that the loop's test could compare. Its `phi` is 0 if there is none.
static LoopCounter pointer_to_test(const Strides *strides, const LoopCounter *counter) {
    for (const Stream *stream = strides->streams; stream < strides->streams + strides->stream_count; stream++) {
        LoopCounter pointer =
            is_direct(&stream->line) ? cg_lines_counter(strides->loop, stream->line.counter) : stream->pointer;
        if (pointer.phi && stream->is_always_used && cg_tests_can_use(strides->loop, counter, &pointer))
            return pointer;
    }
    return (LoopCounter){0};
}

static void reduce_counter(Strides *strides, const LoopCounter *counter) {
    visit_addresses(strides, counter, cg_editor_release);
    if (gain_of(strides, counter) >= LEAST_GAIN)
        use_pointers(strides, counter);
    visit_addresses(strides, counter, cg_editor_retain);
    if (cg_tests_is_sole_use(strides->loop, counter)) {
        LoopCounter pointer = pointer_to_test(strides, counter);
        cg_tests_replace(strides->loop, counter, &pointer);
    } else {
        cg_tests_advance(strides->loop, counter);
    }
}

void cg_strides_reduce(const SimpleLoop *loop) {
    Strides strides;
    strides.loop = loop;
    strides.editor = loop->editor;
    strides.stream_count = strides.access_count = 0;
    const Function *function = loop->editor->function;
    const Block *header = editor_block(loop->editor, loop->header);
    for (uint32_t position = header->position; position < loop->end_position; position++)
        find_streams(&strides, editor_block(loop->editor, function->order.items[position]));
    for (NodeId id = header->first_node; editor_is_among_phis(loop->editor, id); id++) {
        LoopCounter counter = cg_lines_counter(loop, id);
        if (counter.phi)
            reduce_counter(&strides, &counter);
    }
}
