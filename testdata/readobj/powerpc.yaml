# A big-endian Mach-O object, which LLVM can no longer compile.
--- !mach-o
IsLittleEndian: false
FileHeader: {magic: 0xFEEDFACE, cputype: 18, cpusubtype: 10, filetype: 1, ncmds: 2, sizeofcmds: 216, flags: 0x2000}
LoadCommands:
  - {cmd: LC_SEGMENT, cmdsize: 192, segname: '', vmaddr: 0, vmsize: 20, fileoff: 244, filesize: 20, maxprot: 7,
     initprot: 5, nsects: 2, flags: 0, Sections: [
      {sectname: __text, segname: __TEXT, addr: 0, size: 16, offset: 244, align: 2, reloff: 264, nreloc: 2,
       flags: 0x80000400, reserved1: 0, reserved2: 0, content: '60000000480000016000000060000000', relocations: [
        {address: 4, symbolnum: 1, pcrel: true, length: 2, extern: true, type: 3, scattered: false, value: 0},
        {address: 8, symbolnum: 0, pcrel: false, length: 2, extern: false, type: 8, scattered: true, value: 12}]},
      {sectname: __debug_info, segname: __DWARF, addr: 16, size: 4, offset: 260, align: 0, reloff: 280, nreloc: 1,
       flags: 0x02000000, reserved1: 0, reserved2: 0, content: '000000FC', relocations: [
        {address: 0, symbolnum: 0, pcrel: false, length: 2, extern: true, type: 0, scattered: false, value: 0}]}]}
  - {cmd: LC_SYMTAB, cmdsize: 24, symoff: 288, nsyms: 2, stroff: 312, strsize: 12}
LinkEditData:
  NameList:
    - {n_strx: 1, n_type: 0x0F, n_sect: 1, n_desc: 0x80, n_value: 8}
    - {n_strx: 7, n_type: 0x01, n_sect: 0, n_desc: 0, n_value: 0}
  StringTable: ['', _main, _far]
