/* The names and forms that Objective-C has taken keep their meaning in C. */
#include <stdio.h>
#include <zcx.h>

typedef struct {
    char id[3];
} Class;
typedef short SEL;
enum Protocol { instancetype = 4, IBOutlet, NXConstantString, objc_object };
enum { LEFT, RIGHT };
zcx_exception(IMP, zcx_error, int id;);

const char *NSLog(void);
const char *NSLog(void)
{
    return __builtin_strcmp(__builtin_FUNCTION(), __func__) == 0 ? __func__ : "";
}
extern const char *other_name(void) __attribute__((alias("NSLog")));

static const int grid[3][3] = {[0][1] = 1, [2][0] = 2, [0][2] = 3, [1] = {4, 5}};
static const char cube[2][2][2] = {
    [LEFT][RIGHT][LEFT] = 6, [RIGHT][0 ... 1][RIGHT] = 7, [LEFT][RIGHT][RIGHT] = 8};

int main(void)
{
    int in = 2, self = 0, super = 1, nil = 0, __kindof = 3;
    for (self = in; self < 3; self++)
        super += __kindof;
    zcx_try {
        __asm__("/* %[Class] */" : [Class] "+m"(self));
        goto id;
    id:
        zcx_throw(IMP, .id = objc_object);
    }
    zcx_catch(IMP, id) {
        printf("%s %d %zu %zu %d\n", zcx_name(id), id->id, sizeof(Class), sizeof(SEL), super + nil);
    }
    printf("%s %s id Class %d\n", NSLog(), other_name(),
           _Generic((enum Protocol)IBOutlet, enum Protocol: 1, default: 0));
    for (int i = 0; i < 9; i++)
        printf("%d", grid[i / 3][i % 3]);
    for (int i = 0; i < 8; i++)
        printf("%s%d", i ? "" : " ", cube[i / 4][i / 2 % 2][i % 2]);
    puts("");
    return 0;
}
/* Output:
IMP 7 3 2 4
NSLog NSLog id Class 1
013450200 00680707
*/
