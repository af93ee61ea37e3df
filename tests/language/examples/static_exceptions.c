/* zcx_jump goes to the nearest zcx_when of its name, with values, running defers and finally. */
#include <stdio.h>
#include <zcx.h>

typedef struct {
    const int row, column;
} Cell;

static int find_number(int target)
{
    static const int grid[2][3] = {{1, 2, 3}, {4, -5, 6}};
    zcx_try {
        zcx_errdefer
            printf("not reached ");
        for (int row = 0; row < 2; row++) {
            zcx_defer
                printf("row%d ", row);
            for (int column = 0; column < 3; column++) {
                int number = grid[row][column] < 0 ? zcx_jump(damaged), 0 : grid[row][column];
                if (number == target)
                    zcx_jump(found, ((Cell){row, column}), "found", printf);
            }
        }
        return 0;
    }
    zcx_when(found, Cell cell, const char *const word, int (*print_word)(const char *, ...)) {
        print_word("%s ", word);
        return cell.row * 10 + cell.column;
    }
    zcx_catch_all() {
        return -2;
    }
    zcx_when(damaged) {
        return -1;
    }
    zcx_finally {
        printf("finally ");
    }
}

static void return_from_clauses(void)
{
    zcx_try {
        zcx_try {
            zcx_try
                zcx_throwf(zcx_error, "7");
            zcx_catch_all(e)
                zcx_jump(next, zcx_message(e)[0] - '0');
        }
        zcx_when(next, int id) {
            zcx_jump(next, id + 0.5);
        }
    }
    zcx_when(next, double number) {
        printf("%g\n", number);
    }
}

static void retry_body(void)
{
    int attempts = 0;
    zcx_try {
        zcx_defer
            printf("attempt%d ", attempts);
        if (++attempts < 3)
            zcx_throw(zcx_runtime_error);
    }
    zcx_catch_all(e) {
        zcx_defer
            printf("%s ", zcx_name(e) + 4);
        zcx_retry;
    }
    zcx_finally {
        puts("once");
    }
}

int main(void)
{
    printf("%d\n", find_number(4));
    printf("%d\n", find_number(6));
    return_from_clauses();
    retry_body();
    return 0;
}
/* Output:
row0 row1 found finally 10
row0 row1 finally -1
7.5
attempt1 runtime_error attempt2 runtime_error attempt3 once
*/
