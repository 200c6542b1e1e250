import { judgeRedis } from '../../../nodes/PracticeDirectory/setup/host';
import { Unreachable } from '../../../nodes/shared/coordination/coordination';
import { useRedis } from '../../shared/coordination/redisServer';

const redis = useRedis();

it('in queue mode passes only if a lock can be had', async () => {
	const cutOff = { lock: { acquire: () => Promise.reject(new Unreachable('down')) } };

	expect((await judgeRedis(redis.newProcess(), true)).result).toBe('pass');
	expect((await judgeRedis(cutOff as never, true)).result).toBe('fail');
});
