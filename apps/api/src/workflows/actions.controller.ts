import {
  type ActionDone,
  actionDoneSchema,
  type Approve,
  approveSchema,
  type Caller,
  type Fork,
  forkSchema,
  type WorkflowCreated,
  workflowCreatedSchema,
} from '@amelia/contracts';
import { Calling, Documented, Requires } from '@amelia/service';
import { Body, Controller, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Decisions } from './decisions.ts';

/** What people can do only to a workflow. `ControlsController` has what they can do to any run. */
@ApiTags('workflows')
@Controller('api/workflows/:workflow_id')
export class ActionsController {
  constructor(private readonly decisions: Decisions) {}

  @Post('start')
  @Requires('member')
  @Documented('Start a queued workflow', actionDoneSchema)
  async start(@Param('workflow_id') id: string, @Calling() caller: Caller): Promise<ActionDone> {
    await this.decisions.start(id, caller);
    return { status: 'started', workflow_id: id };
  }

  @Post('fork')
  @Requires('member')
  @Documented("Start a new workflow from one step's transcript and files", workflowCreatedSchema, 201)
  fork(
    @Param('workflow_id') id: string,
    @Body({ schema: forkSchema }) request: Fork,
    @Calling() caller: Caller,
  ): Promise<WorkflowCreated> {
    return this.decisions.fork(id, request, caller);
  }

  @Post('approve')
  @Requires('approver')
  @Documented('Approve the plan that is waiting', actionDoneSchema)
  async approve(
    @Param('workflow_id') id: string,
    @Body({ schema: approveSchema }) { plan_version }: Approve,
    @Calling() caller: Caller,
  ): Promise<ActionDone> {
    await this.decisions.approve(id, plan_version ?? null, caller);
    return { status: 'approved', workflow_id: id };
  }

  @Post('dismiss')
  @Requires('member')
  @Documented('Take a failure out of the inbox. It can still be resumed', actionDoneSchema)
  async dismiss(@Param('workflow_id') id: string, @Calling() caller: Caller): Promise<ActionDone> {
    await this.decisions.dismiss(id, caller);
    return { status: 'dismissed', workflow_id: id };
  }

  @Post('take')
  @Requires('member')
  @Documented("Put a failed workflow's work so far on a branch", actionDoneSchema)
  async take(@Param('workflow_id') id: string, @Calling() caller: Caller): Promise<ActionDone> {
    await this.decisions.take(id, caller);
    return { status: 'taking', workflow_id: id };
  }
}
