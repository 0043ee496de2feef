/* SPIR-V as an instruction set. */
#ifndef GTALLY_VULKAN_SHADER_ISA_H
#define GTALLY_VULKAN_SHADER_ISA_H

#include <gputally/abi/shader.h>

enum { REGISTER_VALUE, REGISTER_VARIABLE };
enum { BRANCH_JUMP, BRANCH_TRUE, BRANCH_FALSE, BRANCH_CASE, BRANCH_DEFAULT };
enum { TYPE_UNKNOWN = 0 };

/* Static. Any thread. */
const gtally_isa *spirv_isa(void);

/* Once spirv_isa() has returned. */
uint32_t spirv_instruction_type(uint16_t opcode);

#endif
