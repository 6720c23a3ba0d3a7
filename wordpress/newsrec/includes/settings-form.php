<?php
/** The settings page's HTML. `$typed_address` is the address to show; the key is never shown. */

namespace Newsrec;

defined( 'ABSPATH' ) || exit;

$works  = Settings::works();
$status = Sender::status();
/* translators: %s: a length of time, such as "5 mins" */
$ago = fn( int $time ) => sprintf( __( '%s ago', 'newsrec' ), human_time_diff( $time ) );
?>
<div class="wrap">
	<h1>newsrec</h1>
	<?php if ( Settings::has_moved() ) : ?>
		<div class="notice notice-warning"><p>
			<?php esc_html_e( 'This site’s address has changed since it was connected, so it sends no posts and shows no picks. If it is a copy for testing, leave it so. If it has moved, paste a key again.', 'newsrec' ); ?>
		</p></div>
	<?php endif; ?>

	<form method="post">
		<?php wp_nonce_field( 'newsrec' ); ?>
		<table class="form-table" role="presentation">
			<tr>
				<th scope="row"><label for="newsrec-address"><?php esc_html_e( 'newsrec’s address', 'newsrec' ); ?></label></th>
				<td><input id="newsrec-address" name="address" type="url" class="regular-text code" required
					placeholder="https://recs.example.com" value="<?php echo esc_attr( $typed_address ); ?>"></td>
			</tr>
			<tr>
				<th scope="row"><label for="newsrec-key"><?php esc_html_e( 'Key', 'newsrec' ); ?></label></th>
				<td>
					<input id="newsrec-key" name="key" type="password" class="regular-text code" autocomplete="new-password"
						aria-describedby="newsrec-key-help"
						placeholder="<?php echo $works ? esc_attr__( 'Saved. Leave empty to keep it.', 'newsrec' ) : 'nr_…'; ?>">
					<p class="description" id="newsrec-key-help">
						<?php esc_html_e( 'On newsrec’s server, make one with:', 'newsrec' ); ?>
						<code>newsrec key create wordpress</code>
					</p>
				</td>
			</tr>
			<tr>
				<th scope="row"><label for="newsrec-list"><?php esc_html_e( 'Under every post', 'newsrec' ); ?></label></th>
				<td>
					<select id="newsrec-list" name="under_posts" aria-describedby="newsrec-list-help">
						<?php foreach ( [ '' => __( 'Nothing', 'newsrec' ) ] + Widget::lists() as $list => $label ) : ?>
							<option value="<?php echo esc_attr( $list ); ?>" <?php selected( Settings::get( 'under_posts' ), $list ); ?>><?php echo esc_html( $label ); ?></option>
						<?php endforeach; ?>
					</select>
					<p class="description" id="newsrec-list-help">
						<?php esc_html_e( 'Anywhere else, use the block “newsrec picks”, or the shortcode:', 'newsrec' ); ?>
						<code>[newsrec list="hot" limit="4"]</code>
					</p>
				</td>
			</tr>
			<tr>
				<th scope="row"><?php esc_html_e( 'Consent', 'newsrec' ); ?></th>
				<td>
					<label>
						<input name="consent" type="checkbox" aria-describedby="newsrec-consent-help" <?php checked( Settings::get( 'consent' ), 'granted' ); ?>>
						<?php esc_html_e( 'This site needn’t ask visitors for consent', 'newsrec' ); ?>
					</label>
					<p class="description" id="newsrec-consent-help">
						<?php esc_html_e( 'Otherwise picks become personal, and reads count, only once your consent banner runs:', 'newsrec' ); ?>
						<code>(window.newsrecConsent ||= []).push(true)</code>
					</p>
				</td>
			</tr>
		</table>
		<p><button class="button button-primary" name="newsrec_action" value="save"><?php esc_html_e( 'Save and test the connection', 'newsrec' ); ?></button></p>
	</form>

	<?php if ( $works ) : ?>
		<h2><?php esc_html_e( 'Sending', 'newsrec' ); ?></h2>
		<table class="form-table" id="newsrec-status">
			<tr>
				<th scope="row"><?php esc_html_e( 'Posts waiting', 'newsrec' ); ?></th>
				<td><?php echo esc_html( number_format_i18n( Queue::length() ) ); ?></td>
			</tr>
			<tr>
				<th scope="row"><?php esc_html_e( 'Last sent', 'newsrec' ); ?></th>
				<td><?php echo esc_html( $status['sent_at'] ? $ago( $status['sent_at'] ) : __( 'Never', 'newsrec' ) ); ?></td>
			</tr>
			<?php if ( $status['error'] ) : ?>
				<tr>
					<th scope="row"><?php esc_html_e( 'Last error', 'newsrec' ); ?></th>
					<td>
						<?php echo esc_html( "{$ago( $status['failed_at'] )}: {$status['error']}" ); ?>
						<p class="description">
							<?php $status['failures'] ? esc_html_e( 'Nothing is lost: the plug-in keeps trying.', 'newsrec' ) : esc_html_e( 'Sending has worked since.', 'newsrec' ); ?>
						</p>
					</td>
				</tr>
			<?php endif; ?>
			<?php foreach ( Queue::postponed( 20 ) as $row ) : ?>
				<tr>
					<th scope="row"><a href="<?php echo esc_url( get_edit_post_link( $row->post_id ) ?? '' ); ?>">
						<?php echo esc_html( get_the_title( $row->post_id ) ?: "#$row->post_id" ); ?>
					</a></th>
					<td><?php echo esc_html( __( 'Not sent:', 'newsrec' ) . " $row->error" ); ?></td>
				</tr>
			<?php endforeach; ?>
		</table>
		<form method="post">
			<?php wp_nonce_field( 'newsrec' ); ?>
			<p>
				<button class="button" name="newsrec_action" value="send"><?php esc_html_e( 'Send now', 'newsrec' ); ?></button>
				<button class="button" name="newsrec_action" value="archive"><?php esc_html_e( 'Send all posts again', 'newsrec' ); ?></button>
			</p>
		</form>
	<?php endif; ?>
</div>
