/* The command line of MCMAS 1.3.0. */
#ifndef TROTH_CLI_MCMAS_H
#define TROTH_CLI_MCMAS_H

/* `argv[0]` is the program's name. Returns the exit status. */
int mcmas_main(int argc, char **argv);

#endif
