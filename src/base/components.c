/* Tarjan's algorithm, with a stack of its own since graphs may be deep. */
#include "base/components.h"

typedef struct {
    size_t visit; /* from 1; 0 before it is visited */
    size_t earliest;
    size_t parent;
    size_t edges_followed;
} Vertex;

size_t *strong_components(Arena *arena, const IndexList *successors, size_t vertex_count)
{
    size_t *component = ARENA_ARRAY(arena, size_t, vertex_count);
    Arena *scratch = arena_new(arena);
    Vertex *vertices = ARENA_ARRAY(scratch, Vertex, vertex_count);
    IndexList open = {};
    size_t visits = 0;
    for (size_t root = 0; root < vertex_count; root++) {
        size_t at = vertices[root].visit ? NONE : root;
        size_t from = NONE;
        while (at != NONE) {
            Vertex *vertex = &vertices[at];
            if (!vertex->visit) {
                visits++;
                *vertex = (Vertex){visits, visits, from, 0};
                component[at] = NONE;
                LIST_PUSH(scratch, &open, at);
            }
            if (vertex->edges_followed == successors[at].count) {
                while (vertex->earliest == vertex->visit && component[at] == NONE)
                    component[open.items[--open.count]] = at;
                at = vertex->parent;
                continue;
            }
            size_t next = successors[at].items[vertex->edges_followed];
            if (!vertices[next].visit) {
                from = at;
                at = next;
                continue;
            }
            if (component[next] == NONE && vertices[next].earliest < vertex->earliest)
                vertex->earliest = vertices[next].earliest;
            vertex->edges_followed++;
        }
    }
    arena_free(scratch);
    return component;
}
