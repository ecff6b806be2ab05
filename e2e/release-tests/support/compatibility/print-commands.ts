// Loaded before `amelia --help`, this prints every command's definition in its place. One process does for all
// commands, and sees what the help leaves out, such as which options are required.
import { EventEmitter } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Command } from 'commander';
import type { CommandSurface } from './surface.ts';

// The bundle exports no program, but a Command is an EventEmitter, and the program listens for --version.
const prototype = EventEmitter.prototype as { on: (this: unknown, ...args: unknown[]) => unknown };
const { on } = prototype;
prototype.on = function (...args) {
  if (args[0] === 'option:version') {
    process.once('exit', () => {
      writeFileSync(
        process.env.COMMANDS_FILE ?? '',
        JSON.stringify(Object.fromEntries(describe(this as Command, ''))),
      );
    });
  }
  return on.apply(this, args);
};

function describe(command: Command, parents: string): [string, CommandSurface][] {
  const surface: CommandSurface = {
    help: command.helpInformation(),
    arguments: command.registeredArguments.map((argument) => ({
      required: argument.required,
      variadic: argument.variadic,
      choices: argument.argChoices,
      default: argument.defaultValue as unknown,
    })),
    options: Object.fromEntries(
      command.options.flatMap((option) => {
        const input = {
          required: option.mandatory && option.defaultValue === undefined,
          value: option.required ? 'required' : option.optional ? 'optional' : 'none',
          variadic: option.variadic,
          choices: option.argChoices,
          default: option.defaultValue as unknown,
        };
        return [option.long, option.short].flatMap((flag) => (flag ? [[flag, input]] : []));
      }),
    ),
  };
  return [command.name(), ...command.aliases()].flatMap((name) => [
    [parents + name, surface],
    ...command.commands.flatMap((child) => describe(child, `${parents}${name} `)),
  ]);
}
