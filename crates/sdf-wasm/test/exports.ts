/** Lists what a package's types export, to compare one release with another. */

import ts from "typescript";

/** Each export of a module and each field or method of one, such as `World` and `World.step`, in order of name. */
export function exportedNames(file: string): string[] {
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2022, types: [] };
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${file} is not a module`);

  function isNotPromised(declaration: ts.Declaration): boolean {
    const isPrivate = (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Private) !== 0;
    return isPrivate || program.isSourceFileDefaultLibrary(declaration.getSourceFile());
  }

  const names = new Set<string>();
  function addMembers(owner: string, type: ts.Type): void {
    for (const choice of type.isUnion() ? type.types : [type]) {
      if (choice.isStringLiteral()) names.add(`${owner} "${choice.value}"`);
      // What an array or a string has is JavaScript's own.
      if (!(choice.flags & ts.TypeFlags.StructuredType) || choice.getNumberIndexType()) continue;
      for (const member of choice.getProperties()) {
        if (member.declarations?.some(isNotPromised)) continue;
        names.add(`${owner}.${member.name}`);
        // Events are told apart by this field.
        if (member.name === "type") addMembers(`${owner}.type`, checker.getTypeOfSymbol(member));
      }
    }
  }

  for (const exported of checker.getExportsOfModule(module)) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    names.add(exported.name);
    if (symbol.flags & ts.SymbolFlags.Type)
      addMembers(exported.name, checker.getDeclaredTypeOfSymbol(symbol));
    if (symbol.flags & ts.SymbolFlags.Value)
      addMembers(`typeof ${exported.name}`, checker.getTypeOfSymbol(symbol));
  }
  return [...names].sort();
}
