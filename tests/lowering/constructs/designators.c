/* Lists with nested array designators, which gcc's Objective-C would read as messages. */
#include "context.h"

enum { FIRST, SECOND, THIRD, COUNT, ALIAS = SECOND };

#define PRINT_CELLS(array)                                  \
    for (size_t i = 0; i < sizeof array / sizeof(int); i++) \
        PRINT(((const int *)&array)[i])

static const int defaults[COUNT][COUNT] = {[0 ... COUNT - 1][0 ... COUNT - 1] = -1, [SECOND][THIRD] = 5};
static const int aliases[][2] = {[SECOND][0] = 1, [THIRD][0] = 2, [ALIAS][1] = 3};
static const int ranges[5][2] = {[0 ... 2][0] = 1, [2 ... 4][1] = 2, [1 ... 3][0] = 3};
static const int continued[][3] = {9, [0][2] = 1, 2, 3, [2][2] = 4, {5, 6}, 7, [1] = 8};
static const int id[3][3] = {{1, 2}, {3, 4,}, [0][2] = 5, [1][0] = 6, [2][2] = 7, [2] = {8}};
static const int cube[2][2][2] = {[0 ... 1][0 ... 1][1] = 1, [1][0][0] = 2, [0][1] = {3}};
static const struct { int cells[2][2]; } nested[2][1] = {[1][0] = {.cells = {[1][0] = 1, [0 ... 1][1] = 2}}};

static void test_lists(void)
{
    BEGIN
    int local[2][2] = {[0 ... 1][0] = zero + 1, [1][0] = zero + 2, zero + 3};
    PRINT_CELLS(local);
    PRINT_CELLS(defaults);
    PRINT_CELLS(aliases);
    PRINT_CELLS(ranges);
    PRINT_CELLS(continued);
    PRINT_CELLS(id);
    PRINT_CELLS(cube);
    PRINT_CELLS(nested);
    END
}

int main(void)
{
    test_lists();
}
