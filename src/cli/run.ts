import { Command, CommanderError } from 'commander';
import packageJson from '../../package.json' with { type: 'json' };
import type { DecoderThread } from '../node/decoder-thread.js';
import { addRenderOptions, type RenderFlags, type RenderSettings, settingsOf, warnOfRepeats } from './options.js';
import { checkDestination } from './outputs.js';
import { renderModels } from './render.js';
import { printable, type Streams, writeLine } from './terminal.js';
import { expandWildcards } from './wildcards.js';

const EXIT = { done: 0, failed: 1, usage: 2 };

const EXAMPLES = `
Examples:
  rastra render helmet.glb -o helmet.png
  rastra render chair.obj -o large.png --size 1600x900 --background '#ffffff' --ground-shadow
  rastra render part.stl -o top.png --view top --orthographic --edges
  rastra render part.stl -o cut.png --section y=40% --edges --color '#8fb3d9'
  rastra render room.gltf -o inside.png --eye 0,1.6,3 --target 0,1,0 --fov 60
  rastra render car.glb -o car.png --environment street.hdr --yaw -30 --pitch 10
  rastra render fox.glb -o pose.png --animation Run --time 0.4
  rastra render fox.glb -o run.gif --animation Run --animate --size 320
  rastra render scan.ply -o frames/spin.png --turntable --frames 36
  rastra render part.3mf -o part.webp --view front,top,iso
  rastra render upload.zip --entry chair.obj --turntable --frames 9 --sheet -o - > sheet.png
  rastra render part.stl -o data/part.png --view front,iso --buffers depth,normals,ids --json
  rastra render models/*.glb -o thumbnails/ --size 256 --json

Points are in the model's own coordinates. STL and 3MF have z up and the other formats y, unless --up says otherwise.
Exit status: 0 if every picture was written, 1 if a model or a write failed, 2 for wrong usage.`;

/** Runs the command on the arguments after its name, and resolves to the exit status. */
export async function run(args: string[], streams: Streams, decoder?: DecoderThread): Promise<number> {
  let status = EXIT.done;
  const program = new Command('rastra')
    .description('Render 3D models with no GPU.')
    .version(packageJson.version)
    .addHelpText('afterAll', EXAMPLES)
    .showHelpAfterError('Run "rastra render --help" for the options.')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => streams.stdout.write(text),
      writeErr: (text) => streams.stderr.write(text),
      outputError: (text, write) => write(text.split('\n').map(printable).join('\n')),
    });

  const render = program
    .command('render')
    .description('draw each model to a PNG, JPEG, WebP or GIF')
    .argument('<model...>', 'glTF, GLB, VRM, 3MF, OBJ, STL or PLY files, also in a .zip or .gz, by path or URL');
  addRenderOptions(render);
  warnOfRepeats(render, (text) => writeLine(streams.stderr, `warning: ${text}`));
  render.action(async (patterns: string[], flags: RenderFlags) => {
    const models = patterns.flatMap(expandWildcards);
    let settings: RenderSettings;
    try {
      settings = settingsOf(flags);
      checkDestination(settings, models.length, streams.stdout.isTTY);
    } catch (error) {
      return render.error(`error: ${(error as Error).message}`);
    }
    if (!(await renderModels(models, settings, streams, decoder))) status = EXIT.failed;
  });

  try {
    await program.parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
    writeLine(streams.stderr, `error: ${(error as Error).message}`);
    return EXIT.failed;
  }
}
