# A function as hand-written assembly often has it: with no .type and no .size.
.text
.globl spin
spin:
  nop
again:
  dec %rdi
  jnz again
  ret
.section .note.GNU-stack,"",@progbits
