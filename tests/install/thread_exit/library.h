#ifndef LIBRARY_H
#define LIBRARY_H

void call_with_cleanups(void (*function)(void));
void call_with_attribute(void (*function)(void));

#endif
