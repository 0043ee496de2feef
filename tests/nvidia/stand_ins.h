#ifndef TESTS_NVIDIA_STAND_INS_H
#define TESTS_NVIDIA_STAND_INS_H

/* CMake sets both where it finds the CUDA toolkit 13.0 or 13.1. */
#ifndef CUPTI_LIBRARY
#define CUPTI_LIBRARY ""
#define NVIDIA_INCLUDES ""
#endif

/* A fixture: the simulated driver as an H100, with the libraries that stand_in/README.md describes.
 */
void use_stand_ins(void);

/* Of a file in the folder that they are built into. */
char *stand_in_path(const char *name);

#endif
