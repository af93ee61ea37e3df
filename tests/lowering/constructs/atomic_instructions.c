/* One function for each operator on each kind of atomic object. The test compares their assembly
 * with the plain compiler's. Nothing runs them. */
#include <stdatomic.h>

#ifdef __ZCX__
#include <zcx.h>
#define BEGIN { zcx_try {} zcx_catch_all() {}
#else
#define BEGIN {
#endif

typedef struct { int low, high; } Pair;
typedef struct { long words[5]; } Large;
typedef union { float real; unsigned bits; } Word;
typedef enum { OFF, ON } State;
typedef int Vector __attribute__((vector_size(16)));
typedef void Callback(void);

#define ASSIGNABLE(name, type)                                              \
    _Atomic(type) name;                                                     \
    type load_##name(void) BEGIN return name; }                             \
    void store_##name(type value) BEGIN name = value; }                     \
    type copy_##name(_Atomic(type) *target) BEGIN return *target = name; }
#define UPDATE(name, type, word, operator)                                  \
    void word##_##name(type value) BEGIN name operator value; }             \
    type word##_##name##_result(_Atomic(type) *target) BEGIN return *target operator 3; }
#define STEPPED(name, type)                                                 \
    ASSIGNABLE(name, type)                                                  \
    void increment_##name(void) BEGIN name++; }                             \
    type postdecrement_##name(void) BEGIN return name--; }                  \
    type preincrement_##name(void) BEGIN return ++name; }
#define ARITHMETIC(name, type)                                              \
    STEPPED(name, type) UPDATE(name, type, add, +=) UPDATE(name, type, multiply, *=)
#define INTEGER(name, type)                                                 \
    ARITHMETIC(name, type) UPDATE(name, type, subtract, -=) UPDATE(name, type, divide, /=) \
    UPDATE(name, type, remainder, %=) UPDATE(name, type, and, &=) UPDATE(name, type, or, |=) \
    UPDATE(name, type, xor, ^=) UPDATE(name, type, left, <<=) UPDATE(name, type, right, >>=)
#define POINTER(name, type)                                                 \
    STEPPED(name, type)                                                     \
    type advance_##name(int count) BEGIN return name += count; }            \
    void retreat_##name(unsigned count) BEGIN name -= count; }              \
    void clear_##name(void) BEGIN name = 0; }

INTEGER(counter, int)
INTEGER(byte, unsigned char)
ARITHMETIC(wide, long)
ARITHMETIC(small, short)
ARITHMETIC(widest, __int128)
ARITHMETIC(flag, bool)
ARITHMETIC(state, State)
ARITHMETIC(half, _Float16)
ARITHMETIC(single, float)
ARITHMETIC(real, double)
ARITHMETIC(extended, long double)
ARITHMETIC(phase, _Complex float)
#ifdef __clang__ /* for the linter: clang refuses these operators */
ASSIGNABLE(cursor, Pair *)
#else
ARITHMETIC(odd, _BitInt(17))
POINTER(cursor, Pair *)
POINTER(address, void *)
#endif
ASSIGNABLE(pair, Pair)
ASSIGNABLE(word, Word)
ASSIGNABLE(callback, Callback *)
ASSIGNABLE(vector, Vector)

_Atomic Large large;
Large load_large(void) BEGIN return large; }
void store_large(const Large *value) BEGIN large = *value; }

typedef struct Node {
    atomic_int references, buckets[4];
    struct Node *_Atomic next;
    unsigned level : 3;
} Node;
Node *root, nodes[8];
volatile atomic_int device;
int get_number(void), table[8];
Node *get_node(void);

#define RELEASE(node) (--(node)->references == 0)
bool release_in_macro(Node *node) BEGIN return RELEASE(node->next); }
void count_member(int index) BEGIN nodes[index].buckets[index & 3]++; }
int follow_chain(void) BEGIN return root->next->next->level; }
void order_calls(void) BEGIN get_node()->references += get_number(); }
void order_store(void) BEGIN root->references = get_number(); }
void wait_for_flag(void) BEGIN while (!flag) {} }
void add_mixed(double factor, bool step) BEGIN counter *= factor; counter += step; }
void add_bit_field(Node *node) BEGIN counter += node->level; }
void add_product(_Float16 factor) BEGIN half += factor * factor; }
void add_vector(Vector step) BEGIN vector += step; }
void call_back(void) BEGIN (*callback)(); callback(); }
int subscript(void) BEGIN return table[counter] + table[counter + 1] + cursor[1].low; }
int select_value(void) BEGIN return counter ?: (int)wide; }
int select_object(void) BEGIN return _Generic(&counter, atomic_int *: counter, default: wide)++; }
void discard(void) BEGIN counter; (void)device; (void)sizeof counter; }
void pass_to_asm(void) BEGIN __asm__("" : "+m"(wide) : "r"(counter), "m"(small)); }
int use_local(void) BEGIN atomic_int local = 1; local += 2; return local; }
int use_register(void) BEGIN register atomic_int local = 1; local += 2; return local; }
int use_functions(void) BEGIN return atomic_fetch_add(&counter, atomic_load(&root->next)->references); }
