/* Sends small models through the methods that troth keeps for large ones. A test that calls this
 * gets its `thresholds` from here, and not from the library. */
#ifndef TROTH_TESTS_ORACLE_WAYS_H
#define TROTH_TESTS_ORACLE_WAYS_H

typedef enum {
    WAY_USUAL,
    WAY_OF_CASES,    /* a relation is divided wherever it can be */
    WAY_OF_CLUSTERS, /* it is never one diagram */
    WAY_OF_HASTE, /* work is stopped and resumed, bits are sifted, and runs are not the shortest */
} Way;

void engine_take_way(Way way);

#endif
