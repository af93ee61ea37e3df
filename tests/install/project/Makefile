CC = zcx-cc
CFLAGS = -O2

main: main.o number.o

# Any compiler links what zcx-cc has compiled, given the flags from pkg-config.
linked_by_cc: main.o number.o
	cc -o $@ $^ $(shell pkg-config --libs zcx) -Wl,-rpath,$(shell pkg-config --variable=libdir zcx)

static_by_cc: main.o number.o
	cc -static -o $@ $^ $(shell pkg-config --static --libs zcx)
