---
triple:          'arm64-apple-darwin'
binary-path:     'ref/prog'
relocations:
  - { offset: 0x22, size: 0x8, addend: 0x0, symName: _start, symObjAddr: 0x0, symBinAddr: 0x100000388, symSize: 0x4C }
  - { offset: 0x3B, size: 0x8, addend: 0x0, symName: _sink, symObjAddr: 0x620, symBinAddr: 0x100004000, symSize: 0x0 }
  - { offset: 0x5C, size: 0x8, addend: 0x0, symName: _text, symObjAddr: 0x4C, symBinAddr: 0x10000061C, symSize: 0x0 }
  - { offset: 0xBF, size: 0x8, addend: 0x0, symName: _start, symObjAddr: 0x0, symBinAddr: 0x100000388, symSize: 0x4C }
  - { offset: 0x1A2, size: 0x8, addend: 0x0, symName: _checksum, symObjAddr: 0x0, symBinAddr: 0x1000003D4, symSize: 0x1DC }
  - { offset: 0x210, size: 0x8, addend: 0x0, symName: _checksum, symObjAddr: 0x0, symBinAddr: 0x1000003D4, symSize: 0x1DC }
  - { offset: 0x2C9, size: 0x8, addend: 0x0, symName: _finish, symObjAddr: 0x1DC, symBinAddr: 0x1000005B0, symSize: 0x24 }
  - { offset: 0x344, size: 0x8, addend: 0x0, symName: _digest, symObjAddr: 0x200, symBinAddr: 0x1000005D4, symSize: 0x48 }
...
