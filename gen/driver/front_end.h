/* Runs gcc's C front end for the lowering, on the text of a file that uses _Atomic. */
#ifndef ZCX_FRONT_END_H
#define ZCX_FRONT_END_H

#include "gen/driver/command/command.h"
#include "gen/lowering/lowering.h"

FrontEnd get_front_end(const Command *command);

#endif
